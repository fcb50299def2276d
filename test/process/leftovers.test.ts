import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { endLeftovers } from '../../src/agents/process/leftovers';
import type { Note } from '../../src/agents/process/notes';
import { isAlive } from '../support/alive';
import { ROOT, tempFolder } from '../support/sandbox';
import { FAMILY, readPids } from './processes';

const OWNER = path.join(__dirname, 'fixtures', 'owner.ts');
const UNUSED_MARKER = `QUIPU_TREE_${'0'.repeat(24)}`;

it('ends a tree once its owner has been killed, and not before', async () => {
  const { notes, pids, killOwner } = await ownedTree('plain', 'own-group,stubborn', 'empty-env');

  expect(await endLeftovers(notes)).toBe(0);
  await killOwner();
  expect(pids.filter(isAlive)).toEqual(pids);

  expect(await endLeftovers(notes)).toBe(3);
  expect(pids.filter(isAlive)).toEqual([]);
  expect(readdirSync(notes)).toEqual([]);
});

it('ends what is left of a tree whose root died with its owner', async () => {
  const { notes, pids, killOwner } = await ownedTree('plain', 'own-group');
  await killOwner();
  process.kill(pids[0] as number, 'SIGKILL');
  await expect.poll(() => pids.filter(isAlive)).toHaveLength(1);

  expect(await endLeftovers(notes)).toBe(1);
  expect(pids.filter(isAlive)).toEqual([]);
});

it('is not fooled by a new process that has the pid of the owner', async () => {
  const { notes, pids, killOwner } = await ownedTree('plain');
  await killOwner();
  const note = takeNote(notes);
  putNote(notes, { ...note, owner: { pid: process.pid, started: 1 } });

  expect(await endLeftovers(notes)).toBe(1);
  expect(pids.filter(isAlive)).toEqual([]);
});

it.each<[string, (note: Note) => Partial<Note>]>([
  [
    'has a noted pid but another start time',
    (note) => ({
      members: note.members.map(({ pid, started }) => ({ pid, started: started - 1 })),
    }),
  ],
  ['matches a note from before a reboot', () => ({ realm: 'another boot' })],
])('spares a process that %s', async (_, change) => {
  const { notes, pids, killOwner } = await ownedTree('plain');
  await killOwner();
  const elsewhere = tempFolder();
  const note = takeNote(notes);
  putNote(elsewhere, { ...note, marker: UNUSED_MARKER, ...change(note) });

  expect(await endLeftovers(elsewhere)).toBe(0);
  expect(pids.filter(isAlive)).toEqual(pids);
  expect(readdirSync(elsewhere)).toEqual([]);
});

it('finds nothing in a missing folder or a damaged note', async () => {
  const notes = tempFolder();
  writeFileSync(path.join(notes, 'torn.json'), '{"marker": "QUIPU');
  writeFileSync(path.join(notes, 'odd.json'), '{"marker": 7}');

  expect(await endLeftovers(notes)).toBe(0);
  expect(await endLeftovers(path.join(notes, 'absent'))).toBe(0);
});

async function ownedTree(...family: string[]) {
  const notes = tempFolder();
  const args = ['--import', 'tsx', OWNER, notes, process.execPath, FAMILY, ...family];
  const owner = spawn(process.execPath, args, { cwd: ROOT, stdio: ['ignore', 'pipe', 'inherit'] });
  const exited = once(owner, 'exit');
  const killOwner = async () => {
    owner.kill('SIGKILL');
    await exited;
  };
  onTestFinished(async () => {
    await killOwner();
    await endLeftovers(notes);
  });
  return { notes, pids: await readPids(owner.stdout, family.length), killOwner };
}

function takeNote(notes: string): Note {
  const [name = ''] = readdirSync(notes);
  return JSON.parse(readFileSync(path.join(notes, name), 'utf8')) as Note;
}

function putNote(notes: string, note: Note): void {
  writeFileSync(path.join(notes, `${note.marker}.json`), JSON.stringify(note));
}
