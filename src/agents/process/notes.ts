import { randomBytes } from 'node:crypto';
import { mkdir, readdir, readFile, rename, rm, writeFile } from 'node:fs/promises';
import path from 'node:path';
import * as z from 'zod';
import { codeOf } from '../../common/errors';
import { system } from './systems/current';

const processIdSchema = z.object({ pid: z.int().positive(), started: z.number() });

const noteSchema = z.object({
  /** The name of a variable in the tree's environment. A tree inside a tree carries both. */
  marker: z.string().regex(/^QUIPU_TREE_[0-9A-F]{24}$/),
  realm: z.string(),
  owner: processIdSchema,
  members: z.array(processIdSchema),
});

/** What another process needs in order to end a tree whose owner has crashed. */
export type Note = z.infer<typeof noteSchema>;

export async function newNote(): Promise<Note> {
  const owner = await system.find(process.pid);
  if (!owner) {
    throw new Error('The list of running processes cannot be read on this system.');
  }
  return {
    marker: `QUIPU_TREE_${randomBytes(12).toString('hex').toUpperCase()}`,
    realm: await system.realm(),
    owner,
    members: [],
  };
}

/** By rename, so that a reader never sees half a note. */
export async function writeNote(folder: string, note: Note): Promise<void> {
  const file = fileOf(folder, note);
  await mkdir(folder, { recursive: true, mode: 0o700 });
  await writeFile(`${file}.partial`, JSON.stringify(noteSchema.parse(note)));
  await rename(`${file}.partial`, file);
}

export async function removeNote(folder: string, note: Note): Promise<void> {
  await rm(fileOf(folder, note), { force: true });
}

/** Passes over a damaged note: it cannot prove that any process is ours. */
export async function readNotes(folder: string): Promise<Note[]> {
  const names = await readdir(folder).catch((error: unknown) => {
    if (codeOf(error) === 'ENOENT') {
      return [];
    }
    throw error;
  });
  const files = names.filter((name) => name.endsWith('.json'));
  const notes = await Promise.all(files.map((name) => readNote(path.join(folder, name))));
  return notes.filter((note) => note !== undefined);
}

async function readNote(file: string): Promise<Note | undefined> {
  try {
    return noteSchema.parse(JSON.parse(await readFile(file, 'utf8')));
  } catch {
    return undefined;
  }
}

function fileOf(folder: string, note: Note): string {
  return path.join(folder, `${note.marker}.json`);
}

/** Where the trees of a room are noted. */
export function notesFolder(scratch: string): string {
  return path.join(scratch, 'processes');
}
