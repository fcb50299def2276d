import { randomBytes } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { LARGEST_KEPT_BYTES } from '../../src/ledger/files/snapshot';
import { sizeOf } from '../../src/room/data/stored-ledger';
import { consequencesOf } from '../../src/room/erasure/wording';
import { faultsOf, filesHolding, SECRET } from '../support/erasure';
import { lines, put, replace, Workshop } from '../support/files';
import { until, type Chat } from '../support/room';
import { useTool } from '../support/team';

const SIZE = 400_000;

/** Has the agent replace `a.bin` with new bytes, by a command. */
async function writeVersion(shop: Workshop, chat: Chat) {
  const bytes = randomBytes(SIZE);
  shop.write('../next', bytes);
  const { turn } = await chat.ask('run cp ../next a.bin');
  return { bytes, turn };
}

async function undo({ room }: Workshop, subject: { scope: string } | { turn: string }) {
  const request = { subject, direction: 'undo' } as const;
  const { token, stops } = await room.run({ type: 'previewReversal', ...request });
  if (stops.length === 0) {
    await room.run({ type: 'reverseChanges', ...request, token });
  }
  return stops;
}

test('past their allowance, the versions of a file are noted and not kept', async () => {
  const shop = new Workshop();
  shop.site.settings['quipu.fileVersionsMegabytes'] = 1;
  await shop.open();
  const first = await writeVersion(shop, shop.ada);
  await undo(shop, { turn: (await writeVersion(shop, shop.ada)).turn });
  expect(shop.bytes('a.bin').equals(first.bytes)).toBe(true);

  await writeVersion(shop, shop.ada);
  await shop.reopen();
  const last = await writeVersion(shop, shop.bo);

  const records = await shop.site.records();
  expect(records.filter(({ verb }) => verb === 'blob.added')).toHaveLength(2);
  expect(await shop.edits('a.bin')).toHaveLength(4);
  expect(await undo(shop, { turn: last.turn })).toMatchObject([
    { reason: expect.stringContaining('does not have the file’s bytes') },
  ]);
  expect(shop.bytes('a.bin').equals(last.bytes)).toBe(true);
  expect(shop.conflicts).toEqual([]);
  expect(shop.site.warnings).toEqual([expect.stringContaining('quipu.fileVersionsMegabytes')]);
  expect(await faultsOf(shop.site)).toEqual([]);
});

test.each(['Ada', 'Bo'] as const)(
  'a noted version is kept once a stale write crosses it, and %s’s can be chosen',
  async (name) => {
    const shop = new Workshop({ 'a.bin': randomBytes(SIZE) });
    shop.site.settings['quipu.fileVersionsMegabytes'] = 0;
    await shop.open();
    await shop.bo.ask('read a.bin');
    const noted = await writeVersion(shop, shop.ada);
    await shop.reopen();
    const drafts = { Ada: noted, Bo: await writeVersion(shop, shop.bo) };

    expect(shop.site.warnings).toEqual([expect.stringContaining('quipu.fileVersionsMegabytes')]);
    const [conflict] = await until(() => shop.conflicts.length > 0 && shop.conflicts);
    const { letter } = conflict.drafts.find(({ writers }) => writers[0].name === name);
    const choice = { draft: letter };
    await shop.room.run({ type: 'resolveConflict', path: 'a.bin', conflict: conflict.id, choice });

    expect(shop.bytes('a.bin').equals(drafts[name].bytes)).toBe(true);
  },
);

test('a stale write over a version that is too large to keep is told of, once', async () => {
  const shop = await new Workshop({ 'a.txt': 'small\n' }).open();
  await shop.bo.ask('read a.txt');
  shop.write('../next', 'x'.repeat(LARGEST_KEPT_BYTES + 1));
  await shop.ada.ask('run cp ../next a.txt');

  await shop.bo.ask(put('a.txt', 'stale\n'));
  await shop.bo.ask(put('a.txt', 'stale, and more\n'));

  expect(shop.read('a.txt')).toBe('stale, and more\n');
  expect(shop.site.warnings).toEqual([expect.stringMatching(/a\.txt without reading its latest/)]);
  expect(shop.bo.rows.filter(({ kind }) => kind === 'draft')).toMatchObject([
    { outcome: 'unmerged', path: 'a.txt', theirs: [{ author: 'Ada' }] },
  ]);
  expect(JSON.stringify(shop.site.prompts.at(-1))).toContain('unmerged: you wrote the file');
  expect(shop.conflicts).toEqual([]);
});

test('a draft that crosses another is kept, whatever the allowance', async () => {
  const shop = new Workshop({ 'a.bin': randomBytes(SIZE) });
  shop.site.settings['quipu.fileVersionsMegabytes'] = 1;
  await shop.open();
  await shop.bo.ask('read a.bin');
  const drafts = { Ada: await writeVersion(shop, shop.ada), Bo: await writeVersion(shop, shop.bo) };

  const [conflict] = await until(() => shop.conflicts.length > 0 && shop.conflicts);
  const { letter, writers } = conflict.drafts.find(({ isShown }) => !isShown);
  const choice = { draft: letter };
  await shop.room.run({ type: 'resolveConflict', path: 'a.bin', conflict: conflict.id, choice });

  expect(shop.bytes('a.bin').equals(drafts[writers[0].name].bytes)).toBe(true);
  expect(shop.site.warnings).toEqual([]);
});

test('so is a version that is written over a draft, while the conflict is open', async () => {
  const shop = new Workshop({ 'a.bin': randomBytes(SIZE) });
  shop.site.settings['quipu.fileVersionsMegabytes'] = 1;
  await shop.open();
  await shop.bo.ask('read a.bin');
  await writeVersion(shop, shop.ada);
  await writeVersion(shop, shop.bo);
  await until(() => shop.conflicts.length > 0);

  const { bytes } = await writeVersion(shop, await shop.hire('Cy'));

  expect(JSON.stringify(await shop.site.records()).includes(bytes.toString('base64'))).toBe(true);
});

describe('erasing a conversation', () => {
  test('takes all its words and its title, and leaves the others and the files’ histories', async () => {
    const shop = await new Workshop({ 'a.txt': lines('one two') }).open();
    const { ada, bo, room, site } = shop;
    await ada.ask(`say ${SECRET}`, `run echo ${SECRET}`, replace('a.txt', 'one', 'ONE'));
    await ada.ask(`tool add-note {"body":"${SECRET}"}`);
    await room.run({ type: 'rename', scope: ada.scope, title: SECRET });
    await bo.ask('say Bo stays.', replace('a.txt', 'two', 'TWO'));
    const target = { conversation: ada.scope };

    const preview = await room.run({ type: 'previewErasure', target });
    expect(consequencesOf(preview, target)[0]).toMatch(/2 messages.*3 tool calls.*1 note/);
    await room.run({ type: 'erase', target, place: 'panel' });

    expect(filesHolding(site.home)).toEqual([]);
    expect(await faultsOf(site)).toEqual([]);
    await shop.reopen();
    expect(shop.ada.status).toMatchObject({ title: '[erased]', isArchived: true });
    expect(shop.bo.story).toContain('reply: Bo stays.');
    await undo(shop, { scope: bo.scope });
    expect(shop.read('a.txt')).toBe(lines('ONE two'));
  });

  test.each(['prompt', 'tool'])('takes its mail from an agent that got it by a %s', async (way) => {
    const { ada, bo, room, site } = await new Workshop().open();
    const go = site.file('go');
    const steps = ['say Waiting.', `until ${go}`, 'tool check-messages {}', 'say Read.'];
    const turn = way === 'tool' && (await bo.send(...steps));
    await until(() => !turn || bo.story.includes('reply: Waiting.'));
    await useTool(ada, 'send-message', { to: 'Bo', content: `The key is ${SECRET}` });
    writeFileSync(go, '');
    await until(() => JSON.stringify(bo.rows).includes(SECRET) && !bo.status.hasTurn);

    await room.run({ type: 'erase', target: { conversation: ada.scope }, place: 'panel' });

    expect(filesHolding(site.home)).toEqual([]);
    expect(await faultsOf(site)).toEqual([]);
  });

  test('leaves the same message in a conversation that was only told of its note', async () => {
    const { ada, bo, room, site } = await new Workshop().open();
    await ada.ask('say Run the tests.');
    await useTool(ada, 'add-note', { body: SECRET });
    await bo.ask('say Run the tests.');
    await bo.ask(`say I have read ${SECRET}`);

    await room.run({ type: 'erase', target: { conversation: ada.scope }, place: 'panel' });

    expect(filesHolding(site.home)).toEqual([]);
    expect(JSON.stringify(await site.records())).toContain('say Run the tests.');
  });

  test('with its edits stops its turn, frees their space, and goes on tracking the files', async () => {
    const shop = await new Workshop().open();
    const { ada, bo, room, site } = shop;
    await ada.ask(put('a.txt', 'a line that stays on disk\n'));
    for (let count = 0; count < 3; count++) {
      await writeVersion(shop, ada);
    }
    const turn = await ada.send('say Working', `until ${site.file('../never')}`);
    await expect.poll(() => ada.story).toContain('reply: Working');
    const before = await sizeOf(site.ledgerFolder);

    const target = { conversation: ada.scope, withEdits: true };
    await room.run({ type: 'erase', target, place: 'panel' });
    expect(await ada.ending(turn)).toMatchObject({ outcome: 'stopped' });
    await bo.ask(replace('a.txt', 'stays', 'changes'));
    await undo(shop, { scope: bo.scope });
    await room.close();

    expect(shop.read('a.txt')).toBe('a line that stays on disk\n');
    expect(await sizeOf(site.ledgerFolder)).toBeLessThan(before - SIZE);
    expect(site.warnings).toEqual([]);
    expect(await faultsOf(site)).toEqual([]);
  });
});
