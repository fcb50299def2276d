import path from 'node:path';
import { membersOf } from '../../agents/process/members';
import { readNotes } from '../../agents/process/notes';
import { system } from '../../agents/process/systems/current';
import { roomStorage } from '../home';

/** Whether this process descends from one that the folder's room runs, such as an agent. */
export async function isStartedByRoom(home: string, folder: string): Promise<boolean> {
  const notes = await readNotes(path.join(roomStorage(home, folder), 'scratch', 'processes'));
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
