import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { Withholding } from '../../src/room/turn/withholding';
import { put, Workshop } from '../support/files';
import type { Site } from '../support/room';

const SECRET = 'made-up-secret-91c4';
const OPEN_WORDS = 'words-that-anyone-may-read';

/** The files of Quipu's home in which these bytes occur. */
function filesWith({ home }: Site, words: string): string[] {
  return readdirSync(home, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => path.join(entry.parentPath, entry.name))
    .filter((file) => readFileSync(file).includes(words));
}

async function expectNotStored({ site, room }: Workshop): Promise<void> {
  expect(filesWith(site, OPEN_WORDS), 'the search finds what is stored').not.toEqual([]);
  expect(filesWith(site, SECRET)).toEqual([]);
  await room.close();
  expect(filesWith(site, SECRET)).toEqual([]);
}

function workshop(): Workshop {
  return new Workshop({
    '.env': `TOKEN=${SECRET}\n`,
    'private/plan.txt': `first\n${SECRET}\n`,
    'notes.txt': `${OPEN_WORDS}\n`,
  });
}

test('a denied write does not store the text that it would have replaced', async () => {
  const shop = await workshop().open();
  shop.sh('ln -s .env link.txt');

  await shop.ada.ask(put('.env', 'TOKEN=\n'), put('link.txt', 'TOKEN=\n'), put('notes.txt', 'x'));

  expect(shop.ada.tools.map(({ status }) => status)).toEqual(['denied', 'denied', 'completed']);
  expect(shop.ada.tools[0].call).toMatchObject({ paths: [shop.site.file('.env')] });
  expect(shop.ada.tools[0].diffs[0].newText).toContain('the rules deny reading this file');
  await expectNotStored(shop);
});

test('a file that may be written but not read is changed, and stored on neither side', async () => {
  const shop = workshop();
  shop.site.settings['quipu.permissions'] = {
    allow: ['Edit(notes.txt)'],
    deny: ['Read(private/**)'],
  };
  await shop.open();

  const turn = await shop.ada.send(put('notes.txt', 'x'), put('private/plan.txt', 'second\n'));
  await shop.ada.settle(await shop.ada.request(), 'allow');
  await shop.ada.ending(turn);

  expect(shop.read('private/plan.txt')).toBe('second\n');
  expect(shop.ada.tools.map(({ status }) => status)).toEqual(['completed', 'completed']);
  await expectNotStored(shop);
});

test('nor is the text kept in a tool’s input, its output or the diffs of its result', () => {
  const folder = path.resolve('/project');
  const [denied, open] = ['.env', 'notes.txt'].map((name) => path.join(folder, name));
  const withholding = new Withholding({ folder, home: folder }, (file) => file === denied);
  const diffs = [
    { path: denied, oldText: SECRET, newText: `${SECRET}!` },
    { path: open, oldText: null, newText: OPEN_WORDS },
  ];

  const kept = [
    withholding.fromCall({ kind: 'edit', paths: [denied], diffs: [], detail: `move {${SECRET}}` }),
    withholding.fromCall({ kind: 'other', name: 'edit', input: `.env ${SECRET}`, meantAs: 'Edit' }),
    withholding.fromResult({ status: 'failed', output: SECRET, diffs: [] }, true),
    withholding.fromResult({ status: 'completed', output: SECRET, diffs }, false),
  ];

  expect(JSON.stringify(kept)).not.toContain(SECRET);
  expect(kept[0]).toMatchObject({ detail: expect.stringMatching(/^move \(not kept/) });
  expect(kept[3]).toMatchObject({ diffs: [{ path: denied }, diffs[1]] });
});
