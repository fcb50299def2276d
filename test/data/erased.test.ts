import { cpSync, readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { verify } from '../../src/ledger/verify';
import type { RoomClient } from '../../src/room/client';
import { readStoredLedger } from '../../src/room/data/stored-ledger';
import { Chat, Site } from '../support/room';
import { exportOf, fileWith, importInto, jsonLines, shareKey, Signer } from './support';

const SECRET = 'sk-live-0123456789';
const faultsIn = async (site: Site) => (await readStoredLedger(site.options, verify)).faults;

async function leak(site: Site): Promise<Chat> {
  const chat = await site.chat();
  await chat.ask(`say My key is ${SECRET} in Oslo.`, `think ${SECRET} ${'and so on '.repeat(500)}`);
  return chat;
}

function erase(room: RoomClient, text: string) {
  return room.run({ type: 'erase', target: { text }, place: 'panel' });
}

function filesWith(site: Site, text: string): string[] {
  return readdirSync(site.home, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => path.join(parentPath, name))
    .filter((file) => readFileSync(file).includes(text));
}

describe('erased content', () => {
  test('does not come back with an older export', async () => {
    const site = new Site();
    const { room } = await leak(site);
    const older = await exportOf(site);
    await erase(room, SECRET);

    expect(await importInto(room, older)).toMatchObject({ added: 0 });
    await room.close();
    expect(filesWith(site, SECRET)).toEqual([]);
    expect(await faultsIn(site)).toEqual([]);
  });

  test('travels as a gap that verifies and reads as it did, and stays one', async () => {
    const source = new Site();
    const { room: there, scope } = await leak(source);
    const older = await exportOf(source);
    await erase(there, SECRET);
    await erase(there, 'Oslo');
    const site = new Site();
    const chat = await Chat.watch(await site.open(), scope);

    const { withoutContent } = await importInto(chat.room, await exportOf(source));
    await importInto(chat.room, older);

    expect(withoutContent).toBeGreaterThan(0);
    await expect.poll(() => chat.story).toContain('reply: My key is [erased] in [erased].');
    await chat.room.close();
    expect(filesWith(site, SECRET)).toEqual([]);
    expect(await faultsIn(site)).toEqual([]);
  });

  test('of another copy is not erased here by an import, even under this home’s key', async () => {
    const site = new Site();
    const { room: before, scope } = await leak(site);
    await before.close();
    const copy = new Site();
    await shareKey(site, copy);
    cpSync(site.ledgerFolder, copy.ledgerFolder, { recursive: true });
    const there = await copy.open();
    await erase(there, SECRET);
    await erase(there, 'Oslo');

    const room = await site.open();
    await importInto(room, await exportOf(copy));
    await room.close();

    const chat = await Chat.watch(await site.open(), scope);
    expect(chat.story).toContain(`reply: My key is ${SECRET} in Oslo.`);
    expect(await faultsIn(site)).toEqual([]);
    await erase(chat.room, SECRET);
    await chat.room.close();
    expect(filesWith(site, SECRET)).toEqual([]);
    expect(await faultsIn(site)).toEqual([]);
  });
});

test('a patch that is gone without an erasure is refused, unless the owner accepts that', async () => {
  const site = new Site();
  const room = await site.open();
  const [first, second] = (await Signer.of()).chain(2);
  const text = jsonLines([first, { ...second, patch: null, erased: { by: first.hash } }]);

  await expect(importInto(room, text)).rejects.toThrow(/^Line 2 .* has lost its patch/);
  const command = { id: 'lost', file: fileWith(text), acceptsLost: true };
  expect(await room.run({ type: 'importLedger', ...command })).toEqual({
    records: 2,
    added: 2,
    withoutContent: 1,
  });
  expect(await faultsIn(site)).toEqual([`Record ${second.hash} has lost its patch.`]);
});
