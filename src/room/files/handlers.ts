import type { Handlers } from '../commands';
import type { RoomParts } from '../parts';
import type { fileCommandSchemas } from './commands';
import { readConflict, resolveConflict } from './resolve';
import { beginSave, endSave, mergeTyping } from './typing';

type FileCommand = (typeof fileCommandSchemas)[number]['shape']['type']['value'];

export function makeFileHandlers(room: RoomParts): Pick<Handlers, FileCommand> {
  return {
    mergeTyping: (command) => mergeTyping(room, command),
    beginSave: (command) => beginSave(room, command),
    async endSave(command) {
      await endSave(room, command);
    },
    readConflict: (command) => readConflict(room, command),
    resolveConflict: (command) => resolveConflict(room, command),
  };
}
