import { existsSync } from 'node:fs';
import { expect, test } from 'vitest';
import { lines, put, replace, Workshop } from '../support/files';
import { liveReplies, nextBriefing, previewRewind, rewind, rewindsOf } from '../support/rewind';

const WORDS = 'one two three four five six seven';

/** Ada has changed the first line in one turn, and the fourth in the next. */
async function twoEdits() {
  const shop = await new Workshop({ 'list.txt': lines(WORDS) }).open();
  const first = await shop.ada.ask(replace('list.txt', 'one', 'ASH'), 'say First');
  const second = await shop.ada.ask(replace('list.txt', 'four', 'BIRCH'), 'say Second');
  const list = () => shop.read('list.txt').trim().replaceAll('\n', ' ');
  return { shop, list, first: first.turn, second: second.turn };
}

test('only that conversation’s later edits go back, and the agent hears nothing of them', async () => {
  const { shop, list, second } = await twoEdits();
  await shop.ada.ask(put('new.txt', 'CEDAR\n'));
  await shop.bo.ask(replace('list.txt', 'seven', 'BO'));
  await shop.save('list.txt', lines('ASH two three BIRCH five six BO MINE'));
  const { files } = await previewRewind(shop.ada, { before: second });
  expect(files.map(({ path, change }) => `${change} ${path}`)).toEqual([
    'modified list.txt',
    'deleted new.txt',
  ]);
  expect(list()).toContain('BIRCH');

  const row = await rewind(shop.ada, { before: second });

  expect(row.text).toBe('Rewound the conversation and 2 files.');
  expect(list()).toBe('ASH two three four five six BO MINE');
  expect(shop.read('list.txt')).toBe(files[0].after);
  expect(existsSync(shop.site.file('new.txt'))).toBe(false);
  expect(await nextBriefing(shop.site, shop.ada)).not.toMatch(/BIRCH|CEDAR/);
});

test('the conversation can go back alone', async () => {
  const { shop, list, second } = await twoEdits();

  await rewind(shop.ada, { before: second }, 'conversation');

  expect(liveReplies(shop.ada)).toEqual(['First']);
  expect(list()).toBe('ASH two three BIRCH five six seven');
});

test('files can go back alone, which the agent is told, and come back', async () => {
  const { shop, list, first } = await twoEdits();

  const row = await rewind(shop.ada, { before: first }, 'files');

  expect(row).toMatchObject({ text: 'Rewound 1 file.', canBringBack: true });
  expect(list()).toBe(WORDS);
  await shop.ada.ask('say Third');
  expect(liveReplies(shop.ada)).toEqual(['First', 'Second', 'Third']);
  expect(shop.site.prompts.at(-1).blocks[1]).toContain('"outcome":"undone"');
  await rewind(shop.ada, { bringBack: row.id }, 'files');
  expect(list()).toBe('ASH two three BIRCH five six seven');
  expect(rewindsOf(shop.ada).map(({ canBringBack }) => canBringBack)).toEqual([false, true]);
});

test('two tries at one line take turns, also after a restart', async () => {
  const { shop, list, second } = await twoEdits();
  let row = await rewind(shop.ada, { before: second });
  await shop.ada.ask(replace('list.txt', 'four', 'CEDAR'));
  await shop.reopen();

  for (const tree of ['BIRCH', 'CEDAR', 'BIRCH']) {
    const { files, stops } = await previewRewind(shop.ada, { bringBack: row.id });
    row = await rewind(shop.ada, { bringBack: row.id });

    expect(stops).toEqual([]);
    expect(list()).toBe(`ASH two three ${tree} five six seven`);
    expect(shop.read('list.txt')).toBe(files[0].after);
    expect(shop.conflicts).toEqual([]);
  }
});

test('a checkpoint has the files as they were when it was set', async () => {
  const { shop, list, second } = await twoEdits();
  const { room, scope } = shop.ada;
  await rewind(shop.ada, { before: second }, 'files');
  await room.run({ type: 'checkpoint', scope, name: 'Without birch' });
  await shop.ada.ask(replace('list.txt', 'seven', 'CEDAR'));

  await rewind(shop.ada, { checkpoint: 'Without birch' });

  expect(list()).toBe('ASH two three four five six seven');
});

test('a file that was renamed and then changed returns to its old name', async () => {
  const { shop, list } = await twoEdits();
  const { turn } = await shop.ada.ask('run mv list.txt moved.txt');
  await shop.ada.ask(replace('moved.txt', 'seven', 'CEDAR'));

  const row = await rewind(shop.ada, { before: turn });

  expect(list()).toBe('ASH two three BIRCH five six seven');
  expect(existsSync(shop.site.file('moved.txt'))).toBe(false);
  await rewind(shop.ada, { bringBack: row.id });
  expect(shop.read('moved.txt')).toBe(lines('ASH two three BIRCH five six CEDAR'));
  expect(existsSync(shop.site.file('list.txt'))).toBe(false);
});

test('an edit that someone has built on stays, and the preview says why', async () => {
  const { shop, list, first } = await twoEdits();
  await shop.bo.ask(replace('list.txt', 'BIRCH', 'BIRCHES'));

  const { stops } = await previewRewind(shop.ada, { before: first });
  await rewind(shop.ada, { before: first });

  expect(stops).toEqual([{ path: 'list.txt', line: 4, reason: 'Bo also changed these lines.' }]);
  expect(list()).toBe('one two three BIRCHES five six seven');
});

test('nothing happens without a preview that still holds', async () => {
  const { shop, list, second } = await twoEdits();
  const { room, scope } = shop.ada;
  const command = { type: 'rewind', scope, point: { before: second }, what: 'both' } as const;
  const { token } = await previewRewind(shop.ada, command.point);
  await shop.save('list.txt', lines('ASH two three BIRCH five six MINE'));

  await expect(room.run(command)).rejects.toThrow('only as a preview has shown');
  await expect(room.run({ ...command, token })).rejects.toThrow('changed since the preview');

  expect(list()).toBe('ASH two three BIRCH five six MINE');
  expect(await previewRewind(shop.ada, command.point)).toMatchObject({ forgottenTurns: 1 });
});
