import { nameAttachment } from '../../../ledger/folds/attachment-name';
import type { MessageRow, TextRow } from '../../../ledger/folds/rows';
import type { Body } from '../../delivery/contract';
import { masked } from '../../text/mask';
import type { Scene } from './words';

export type Spoken = MessageRow | TextRow;

/**
 * The part of a conversation that gets no posts, as one file. Like the thread, and unlike an export,
 * it has no thoughts and no output of calls, which others in the channel are not meant to read.
 */
export function renderEarlier(rows: Spoken[], isWhole: boolean, scene: Scene): Body {
  const blocks = rows.flatMap((row, index) => {
    const speaker = speakerOf(row, scene);
    const before = rows[index - 1];
    const heading = before && speakerOf(before, scene) === speaker ? '' : `## ${speaker}`;
    const attachments = row.kind === 'message' ? row.attachments : [];
    const names = attachments.map((each) => `- Attached: ${nameAttachment(each, scene.folder)}`);
    return [heading, row.text.trim(), names.join('\n')].filter(Boolean);
  });
  const omission = isWhole ? '' : ', without its beginning';
  return {
    content: `-# The earlier part of this conversation is attached${omission}.`,
    files: [{ name: 'conversation.md', text: masked(`${blocks.join('\n\n')}\n`) }],
  };
}

function speakerOf(row: Spoken, { agentName }: Scene): string {
  return row.kind === 'message' ? (row.from ?? 'Owner') : agentName;
}
