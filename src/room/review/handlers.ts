import type { TypeAmong } from '../command-type';
import type { Handlers } from '../commands';
import type { RoomParts } from '../parts';
import type { reviewCommandSchemas } from './commands';
import { listChangedTurns, listChanges } from './listing';
import { readChanges } from './reading';
import { keepChanges, previewReversal, reverseChanges } from './ruling';

type ReviewCommand = TypeAmong<typeof reviewCommandSchemas>;

export function makeReviewHandlers(room: RoomParts): Pick<Handlers, ReviewCommand> {
  return {
    listChangedTurns: async () => ({ turns: await listChangedTurns(room) }),
    listChanges: ({ subject }) => listChanges(room, subject),
    readChanges: async (command) => ({ files: await readChanges(room, command) }),
    async keepChanges(command) {
      await keepChanges(room, command);
    },
    previewReversal: (command) => previewReversal(room, command),
    reverseChanges: (command) => reverseChanges(room, command),
  };
}
