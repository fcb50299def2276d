import { existsSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { describeChange } from '../../src/ledger/folds/changed-files';
import { lines, put, Workshop } from '../support/files';
import { until } from '../support/room';
import { Member } from '../support/team';

const FILE = 'notes.txt';

describe('changed files', () => {
  test('a call lists its own, and the ending counts each of the turn’s once', async () => {
    const files = { [FILE]: lines('one two'), 'old.txt': lines('a b c'), 'gone.txt': lines('x') };
    const { ada } = await new Workshop(files).open();
    const ending = await ada.ask(
      put(FILE, lines('one 2 3')),
      `run mv old.txt new.txt && rm gone.txt && echo more >> ${FILE} && echo hi > made.txt`,
    );

    const [edit, command] = ada.tools.map(({ changes }) => changes.files);
    expect(edit).toMatchObject([{ path: FILE, change: 'modified', added: 2, removed: 1 }]);
    expect(command.map(describeChange).sort()).toEqual([
      'created made.txt',
      'deleted gone.txt',
      `modified ${FILE}`,
      'renamed old.txt → new.txt',
    ]);
    expect(ending.fileCount).toBe(4);
    expect((await ada.ask(`read ${FILE}`)).fileCount).toBeUndefined();
  });

  test('a row names only the first of many', async () => {
    const { ada } = await new Workshop().open();
    const ending = await ada.ask('run seq 120 | split -l 1 - part');

    expect(ada.tools[0].changes).toMatchObject({ count: 120, files: { length: 50 } });
    expect(ending.fileCount).toBe(120);
  });

  test('those of a command that was stopped count too', async () => {
    const shop = await new Workshop().open();
    const turn = await shop.ada.send('run echo half > made.txt; sleep 60');
    await until(() => existsSync(shop.site.file('made.txt')));
    await shop.ada.stop();
    await shop.ada.ending(turn);

    await expect.poll(() => shop.ada.endings[0].fileCount).toBe(1);
    await shop.reopen();
    expect(shop.ada.endings[0].fileCount).toBe(1);
  });
});

test('an overridden draft is a row that is searched, exported and forked', async () => {
  const shop = await new Workshop({ [FILE]: lines('one two') }).open();
  const { room, ada } = shop;
  const { scope } = ada;
  await ada.ask(`read ${FILE}`);
  await shop.save(FILE, lines('one winner'));
  await ada.ask(put(FILE, lines('one loser')));

  const row = await until(() => ada.rows.find((each) => each.kind === 'draft'));
  expect(row).toMatchObject({ outcome: 'overridden', line: 2, yours: 'loser\n' });
  const { hits } = await room.run({ type: 'search', text: 'and won', scope, limit: 5 });
  expect(hits.map(({ id }) => id)).toEqual([row.id]);
  const { markdown } = await room.run({ type: 'exportMarkdown', scope });
  expect(markdown).toContain('You wrote, and won:\n\n```\nwinner\n```');
  expect(markdown).toContain(`modified ${FILE}`);

  const fork = await (await Member.add(room, 'Fork', {}, { forkOf: ada.view.agents[0].id })).chat();
  expect(fork.story).toContainEqual(expect.stringMatching(/^notice: Draft overridden[^]*winner/));
});
