import { isAlive } from './alive';
import { endTree } from './end-tree';
import { readNotes, removeNote, type Note } from './notes';
import { system } from './systems/current';

/** Ends the noted trees whose owner has died, and answers how many processes that was. */
export async function endLeftovers(notes: string): Promise<number> {
  const all = await readNotes(notes);
  const counts = await Promise.all(all.map((note) => endIfAbandoned(notes, note)));
  return counts.reduce((sum, count) => sum + count, 0);
}

async function endIfAbandoned(notes: string, note: Note): Promise<number> {
  // After a reboot, or in another container, the same numbers name other processes.
  const comparable = note.realm === (await system.realm());
  if (comparable && (await isAlive(note.owner))) {
    return 0;
  }
  const ended = comparable ? await endTree(note.marker, note.members) : 0;
  await removeNote(notes, note);
  return ended;
}
