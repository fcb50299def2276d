import { pathOfArtifact } from '../ledger/files/patches';
import { nameOf } from '../ledger/folds/actor';
import { foldAll } from '../ledger/folds/fold';
import { toolFold } from '../ledger/folds/tool';
import { readAll } from '../ledger/reader';
import type { Interaction } from '../ledger/record';
import { newsOfSwitch } from './files/switches';
import type { RoomParts } from './parts';
import type { News } from './views';

/** What a record that was just made is worth telling the owner, if anything. */
export async function newsOf(record: Interaction, room: RoomParts): Promise<News | undefined> {
  const { store } = room.ledger;
  const { checkouts } = room.files;
  const scope = record.channel;
  const fileChanged = (): News => {
    return { type: 'fileChanged', file: checkouts.fileOf(pathOfArtifact(record.target.artifact)) };
  };
  switch (record.verb) {
    case 'turn.replied':
      // With a next turn, Quipu goes on by itself.
      return record.patch.next ? undefined : { type: 'finished', scope };
    case 'turn.ended':
      return record.patch.outcome === 'failed'
        ? { type: 'failed', scope, detail: record.patch.detail ?? '' }
        : undefined;
    case 'tool.bypassed': {
      if (record.patch.verdict !== 'deny') {
        return undefined;
      }
      const tool = foldAll(toolFold, await readAll(store, { artifacts: [record.target.artifact] }));
      return tool && { type: 'breach', scope, call: tool.call };
    }
    case 'mail.sent':
      return record.patch.isHeld
        ? { type: 'paused', from: nameOf(record.actor), to: record.patch.to }
        : undefined;
    case 'markdown.displayed':
      return { type: 'markdown', agent: nameOf(record.actor), path: record.patch.path };
    case 'workspace.edit':
      return record.patch.source === 'baseline' ? undefined : fileChanged();
    case 'workspace.kept':
    case 'workspace.undone':
    case 'workspace.redone':
    case 'merge.resolve':
      return fileChanged();
    case 'workspace.switched':
      return newsOfSwitch(room, record);
    case 'inbox.noted':
      return record.patch.outcome === 'overridden'
        ? {
            type: 'overridden',
            scope,
            file: checkouts.fileOf(record.patch.path),
            note: record.patch,
          }
        : undefined;
    default:
      return undefined;
  }
}
