import type { DraftView } from '../../room/files/views';
import type { ConflictView } from '../../room/views';
import { DELETES_THE_LINES, writersOf } from '../../webview/shared/conflict-words';
import { describePlace } from '../../webview/shared/file-place';
import { clipped, inertText } from '../notification-text';

/** It has no count, because VS Code replaces a notification by a later one with the same text. */
export const BURST_TEXT = 'Drafts conflict in several places.';

/** What the agents wrote comes last, and quoted, so that it cannot pose as Quipu. */
export function conflictText(conflict: ConflictView, folderName?: string): string {
  const place = describePlace(conflict) + (folderName === undefined ? '' : ` in ${folderName}`);
  const drafts = conflict.drafts.map((draft) => {
    const standing = draft.isShown ? ', in the file for now' : '';
    return `${draft.letter} (${writersOf(draft)}${standing}): ${excerptOf(draft)}`;
  });
  return inertText(`${drafts.length} drafts of ${clipped(place)} conflict. ${drafts.join(' · ')}`);
}

export function staleText(conflict: ConflictView): string {
  const place = clipped(describePlace(conflict));
  return inertText(
    `The conflict at ${place} is settled, or has other drafts by now. Nothing changed.`,
  );
}

export function excerptOf({ text }: Pick<DraftView, 'text'>): string {
  const quotable = text.trim().replaceAll('\r\n', '\n').replace(/[“”]/g, '"');
  return text === '' ? DELETES_THE_LINES : `“${clipped(quotable)}”`;
}
