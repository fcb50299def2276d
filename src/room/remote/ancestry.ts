import path from 'node:path';
import { membersOf } from '../../agents/process/members';
import { notesFolder, readNotes } from '../../agents/process/notes';
import { system } from '../../agents/process/systems/current';

/** Whether this process descends from one that the room in `storage` runs, such as an agent. */
export async function isStartedByRoom(storage: string): Promise<boolean> {
  const notes = await readNotes(notesFolder(path.join(storage, 'scratch')));
  if (!notes[0]) {
    return false;
  }
  if (notes.some(({ marker }) => marker in process.env)) {
    return true;
  }
  const known = notes.flatMap(({ members }) => members);
  return membersOf(await system.list(notes[0].marker), known).some(
    ({ pid }) => pid === process.ppid,
  );
}
