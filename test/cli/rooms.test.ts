import { existsSync, mkdirSync, readdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { roomStorage } from '../../src/room/home';
import { joinRoom } from '../../src/room/remote/shared-room';
import { findFormerRoom, listRooms } from '../../src/room/stored/list';
import { adoptRoom, deleteRoom } from '../../src/room/stored/manage';
import { filesHolding, SECRET } from '../support/erasure';
import { put } from '../support/files';
import { Chat } from '../support/room';
import { DIST } from '../support/sandbox';
import { Shell } from './shell';

/** A room in which an agent has written a file, and which is closed again. */
async function usedRoom() {
  const shell = new Shell();
  shell.configure({ 'quipu.permissions': { preset: 'bypass' } });
  const room = await shell.join();
  const chat = await Chat.begin(room);
  await chat.ask(`say ${SECRET}`, put('a.txt', 'first\n'));
  await room.close();
  return { shell, scope: chat.scope, name: path.basename(roomStorage(shell.home, shell.folder)) };
}

/** Gives a folder a room with nothing in it. */
async function openOnce(shell: Shell, folder: string): Promise<void> {
  mkdirSync(folder, { recursive: true });
  await (await joinRoom({ ...shell.options, folder }, 'command')).close();
}

test('a renamed folder is told of its room, and gets it back with its histories', async () => {
  const { shell, scope, name } = await usedRoom();
  const folder = path.join(shell.root, 'renamed');
  renameSync(shell.folder, folder);
  shell.cwd = folder;

  expect((await shell.quipu('ledger')).stderr).toContain(`"quipu rooms adopt ${name}"`);
  expect((await shell.quipu('rooms')).stdout).toContain(`${shell.folder}  (folder is gone)`);
  expect(await shell.quipu('rooms', 'adopt', '--yes', '../project')).toMatchObject({ code: 0 });

  expect(listRooms(shell.home)).toMatchObject([{ folder, state: 'current' }]);
  const room = await joinRoom({ ...shell.options, folder }, 'window');
  try {
    const chat = await Chat.watch(room, scope);
    expect(await chat.ask('read a.txt')).toMatchObject({ outcome: 'replied' });
    const request = { subject: { scope }, direction: 'undo' } as const;
    const { token } = await room.run({ type: 'previewReversal', ...request });
    await room.run({ type: 'reverseChanges', ...request, token });
    expect(readdirSync(folder)).toEqual([]);
  } finally {
    await room.close();
  }
});

test('a copy is offered the room of its namesake only once that is gone', async () => {
  const shell = new Shell();
  const [copy, stranger] = ['mount/project', 'mount/other'].map((each) =>
    path.join(shell.root, each),
  );
  await openOnce(shell, shell.folder);
  [copy, stranger].forEach((folder) => mkdirSync(folder, { recursive: true }));
  expect(findFormerRoom(shell.home, copy)).toBeUndefined();

  rmSync(shell.folder, { recursive: true });
  expect(findFormerRoom(shell.home, copy)).toMatchObject({ folder: shell.folder });
  expect(findFormerRoom(shell.home, stranger)).toBeUndefined();
});

test('a room that the folder has got meanwhile is set aside, and can be gone back to', async () => {
  const shell = new Shell();
  const folder = path.join(shell.root, 'renamed');
  await openOnce(shell, shell.folder);
  renameSync(shell.folder, folder);
  await openOnce(shell, folder);
  const mark = path.join(roomStorage(shell.home, folder), 'mark');
  writeFileSync(mark, '');
  const roomThatIs = (state: string) => listRooms(shell.home).find((room) => room.state === state);

  const aside = await adoptRoom(shell.home, roomThatIs('gone'), folder);
  expect(roomThatIs('aside')).toMatchObject({ name: aside, folder });
  expect(existsSync(mark)).toBe(false);

  await adoptRoom(shell.home, roomThatIs('aside'), folder);
  expect(existsSync(mark)).toBe(true);
  expect(listRooms(shell.home)).toHaveLength(2);
});

test('deleting says what goes, needs a yes and a closed room, and leaves only the project', async () => {
  const { shell, name } = await usedRoom();
  const unasked = await shell.quipu('rooms', 'delete', '.');
  expect(unasked.stderr).toMatch(/1 conversation in \d+ records[^]*Nothing was changed/);

  const room = await shell.join();
  expect((await shell.quipu('rooms', 'delete', '--yes', name)).stderr).toContain('is in use by');
  await room.close();
  shell.variables.QUIPU_AGENT = 'ada';
  expect((await shell.quipu('rooms', 'delete', '--yes', name)).stderr).toContain('may not act');
  delete shell.variables.QUIPU_AGENT;
  expect((await shell.quipu('rooms', 'delete', '--yes', '..')).stderr).toContain('names no room');
  expect(filesHolding(shell.home)).not.toEqual([]);

  expect(await shell.quipu('rooms', 'delete', '--yes', name)).toMatchObject({ code: 0 });
  expect(filesHolding(shell.home)).toEqual([]);
  expect(listRooms(shell.home)).toEqual([]);
  expect(readdirSync(shell.folder)).toEqual(['a.txt']);
});

test('in a home that has other things in it, those are neither listed nor deleted', async () => {
  const shell = new Shell();
  const others = ['deleted/photos', 'rooms/kitchen'].map((each) => path.join(shell.home, each));
  others.forEach((folder) => mkdirSync(folder, { recursive: true }));
  await openOnce(shell, shell.folder);

  const rooms = listRooms(shell.home);
  expect(rooms).toMatchObject([{ folder: shell.folder }]);
  await deleteRoom(shell.home, rooms[0]);

  expect(readdirSync(path.join(shell.home, 'deleted'))).toEqual(['photos']);
  expect(readdirSync(path.join(shell.home, 'rooms'))).toEqual(['kitchen']);
});

test('an agent cannot delete a room from outside its own, even without QUIPU_AGENT', async () => {
  const shell = new Shell();
  const other = path.join(shell.root, 'other');
  await openOnce(shell, other);
  const command = `"${process.execPath}" "${path.join(DIST, 'cli.js')}" rooms delete --yes .`;
  const script = `cd "${other}"; QUIPU_AGENT= QUIPU_HOME="${shell.home}" ${command} 2>&1; true`;
  writeFileSync(shell.file('tidy.sh'), script);
  shell.configure({ 'quipu.permissions': { preset: 'bypass' } });
  const chat = await Chat.begin(await shell.join());

  await chat.ask('run sh tidy.sh');

  expect(chat.tools[0].output).toContain('A process of another room started this command');
  expect(listRooms(shell.home)).toHaveLength(2);
});
