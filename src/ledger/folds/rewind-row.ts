import { counted } from '../../common/counted';
import type { Patch } from '../verbs';
import type { Fold } from './fold';
import { positionOf } from './order';
import type { RewindRow } from './rows';

type Rewinding = Patch<'frontier.rewind'>;

/** Whether it can be brought back depends on later rewinds: see `markRewound`. */
export const rewindFold: Fold<RewindRow> = (row, record) => {
  if (record.verb !== 'frontier.rewind') {
    return row;
  }
  const { patch, target } = record;
  return {
    kind: 'rewind',
    id: target.artifact,
    position: positionOf(record),
    text: describeRewind(patch).notice,
    movesConversation: patch.movesConversation,
    fileCount: fileCountOf(patch),
    canBringBack: false,
  };
};

/** `notice` stands by itself in the conversation, and `deed` follows the owner's name in a story. */
export function describeRewind(patch: Rewinding): { notice: string; deed: string } {
  const fileCount = fileCountOf(patch);
  const what = [
    ...(patch.movesConversation ? ['the conversation'] : []),
    ...(fileCount > 0 ? [counted(fileCount, 'file')] : []),
  ].join(' and ');
  if (patch.reason === 'bringBack') {
    const rest = `${what} back from before a rewind`;
    const files = patch.place === 'discord' ? ' Files stay as they are.' : '';
    return { notice: `Brought ${rest}.${files}`, deed: `brings ${rest}` };
  }
  const purpose = {
    message: '',
    retry: ' to try the turn again',
    edit: ' to send an edited message',
    checkpoint: ` to the checkpoint "${patch.checkpoint ?? ''}"`,
  }[patch.reason];
  if (patch.place === 'discord') {
    // There, no preview has said what becomes of the files.
    const notice = `Rewound ${what} from Discord${purpose}. Files stay as they are.`;
    return { notice, deed: `rewinds ${what} in Discord${purpose}` };
  }
  return { notice: `Rewound ${what}${purpose}.`, deed: `rewinds ${what}${purpose}` };
}

function fileCountOf({ files }: Rewinding): number {
  const parts = files ? [...files.undone, ...files.redone] : [];
  return new Set(parts.map(({ path }) => path)).size;
}
