import { understand, type Hash } from '../../ledger/record';
import type { Point } from '../../room/frontier/commands';
import type { BridgeParts } from '../parts';

/**
 * Where ⏪ on a cue leads: to the checkpoint that it tells of, or to how things stood before its
 * rewind. Undefined for any other cue.
 */
export async function pointOfCue(
  { ledger, room }: BridgeParts,
  scope: string,
  cue: Hash,
): Promise<Point | undefined> {
  const [entry] = await ledger.store.get([cue]);
  const record = entry && understand(entry);
  switch (record?.verb) {
    case 'frontier.checkpoint': {
      const { name } = record.patch;
      const { checkpoints } = await room.run({ type: 'listCheckpoints', scope });
      // Its name may have gone to another since.
      if (!checkpoints.some((each) => each.name === name && each.time === record.time)) {
        throw removed(name);
      }
      return { checkpoint: name };
    }
    case 'frontier.unpinned':
      throw removed(record.patch.name);
    case 'frontier.rewind':
      if (!record.patch.movesConversation) {
        throw new Error('That rewind moved only files, which only the editor can bring back.');
      }
      return { bringBack: record.target.artifact };
    default:
      return undefined;
  }
}

function removed(name: string): Error {
  return new Error(`The checkpoint "${name}" has been removed.`);
}
