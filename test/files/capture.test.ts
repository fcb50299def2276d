import { existsSync, renameSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { lines, put, replace, Workshop } from '../support/files';
import { until } from '../support/room';

async function changesOf(shop: Workshop) {
  const records = await shop.site.records();
  return records
    .flatMap((record) => (record.verb === 'workspace.changed' ? record.patch.files : []))
    .sort((a, b) => a.path.localeCompare(b.path));
}

async function recordedPaths(shop: Workshop) {
  const artifacts = (await shop.site.records()).map(({ target }) => target.artifact);
  return [...new Set(artifacts.filter((artifact) => artifact.startsWith('file:')))];
}

describe.each([
  ['in a repository', true],
  ['without git', false],
])('a shell command %s', (_, hasGit) => {
  test('has what it creates, modifies, deletes and renames recorded', async () => {
    const shop = new Workshop({
      'changed.txt': lines('one two'),
      'deleted.txt': lines('gone'),
      'old/name.txt': lines('a b c'),
      'work.sh': 'echo new >created.txt; echo three >>changed.txt; rm deleted.txt; mv old new',
    });
    if (hasGit) {
      shop.commit();
    }
    await shop.open();
    await shop.ada.ask('run sh work.sh');

    const changes = await changesOf(shop);
    expect(changes).toMatchObject([
      { path: 'changed.txt', change: 'modified', added: 1, removed: 0, isUncertain: true },
      { path: 'created.txt', change: 'created', added: 1 },
      { path: 'deleted.txt', change: 'deleted', removed: 1 },
      { path: 'new/name.txt', change: 'created', movedFrom: 'old/name.txt' },
      { path: 'old/name.txt', change: 'deleted', movedTo: 'new/name.txt' },
    ]);
    expect(changes.filter(({ cannotUndo }) => cannotUndo)).toEqual([]);
  });
});

describe('the author of a change', () => {
  test('is certain for a command that names the file', async () => {
    const shop = await new Workshop({ 'a.txt': lines('one') }).open();
    await shop.ada.ask('run echo two >> a.txt');

    const [edit] = await shop.edits('a.txt');
    expect(edit.patch).toMatchObject({ source: 'shell', scope: shop.ada.scope });
    expect(edit.patch.isUncertain).toBeUndefined();
  });

  test('is the agent whose edit tool made it, while another’s command runs', async () => {
    const shop = await new Workshop({ 'a.txt': lines('one') }).open();
    const [started, done] = ['started', 'done'].map((name) => path.join(shop.site.root, name));
    const turn = await shop.bo.send(
      `run touch ${started}; until [ -e ${done} ]; do sleep .1; done`,
    );
    await until(() => existsSync(started));
    await shop.ada.ask(replace('a.txt', 'one', 'ONE'));
    writeFileSync(done, '');
    await shop.bo.ending(turn);

    expect(await shop.edits('a.txt')).toMatchObject([{ patch: { scope: shop.ada.scope } }]);
  });

  test('is an agent that did not ask, too', async () => {
    const shop = await new Workshop({ 'a.txt': lines('one') }).open();
    await shop.ada.ask('run true', 'sneak echo two >> a.txt');

    expect((await shop.edits('a.txt')).at(-1).patch.hunks).toMatchObject([{ adds: ['two\n'] }]);
  });

  test('is outside when no call explains it, also across a rename or a closed room', async () => {
    const shop = await new Workshop().open();
    await shop.ada.ask(put('a.txt', lines('one two')), 'run true');
    renameSync(shop.site.file('a.txt'), shop.site.file('b.txt'));
    const [moved] = await until(async () => {
      const edits = await shop.edits('b.txt');
      return edits.length > 0 && edits;
    });
    expect(moved.patch).toMatchObject({ source: 'outside', movedFrom: 'a.txt' });

    await shop.reopen(() => shop.write('b.txt', lines('one two three')));
    await shop.ada.ask('run sh -c "echo four >> b.t""xt"');
    const sources = (await shop.edits('b.txt')).map(({ patch }) => patch.source);
    expect(sources).toEqual(['outside', 'outside', 'shell']);
  });

  test('is the owner for a save', async () => {
    const shop = await new Workshop({ 'a.txt': lines('one') }).open();
    await shop.save('a.txt', lines('one two'));

    await expect
      .poll(() => shop.edits('a.txt'))
      .toMatchObject([{ role: 'owner', patch: { source: 'saved' } }]);
  });
});

describe('what is not tracked', () => {
  test('ignored files, build output and denied files leave no edit', async () => {
    const shop = new Workshop({
      '.gitignore': 'logs/\n',
      '.env': 'KEY=first-secret\n',
      'work.sh':
        'mkdir logs dist node_modules; echo x | tee logs/a dist/a node_modules/a kept; ' +
        'echo "KEY=second"-secret > .env',
    });
    await shop.open();
    await shop.ada.ask('run sh work.sh', put('logs/b', 'by an edit tool\n'));

    expect(shop.read('.env')).toBe('KEY=second-secret\n');
    expect(await recordedPaths(shop)).toEqual(['file:kept']);
    expect(JSON.stringify(await shop.site.records())).not.toMatch(/(first|second)-secret/);
  });

  test('a file that nobody has used is not stored', async () => {
    const shop = await new Workshop({ 'a.txt': lines('one') }).open();
    await shop.ada.ask('run true');
    shop.write('a.txt', lines('two'));
    await shop.ada.ask('run true');

    expect(await recordedPaths(shop)).toEqual([]);
  });
});

test('says that undo is unavailable where the earlier bytes were not kept', async () => {
  const shop = await new Workshop({ 'huge.bin': Buffer.alloc(9 * 1024 * 1024) }).open();
  await shop.ada.ask('run echo small > huge.bin');

  expect(await changesOf(shop)).toMatchObject([{ path: 'huge.bin', cannotUndo: true }]);
});

test('an edit that waited for approval does not wipe out what was saved meanwhile', async () => {
  const shop = new Workshop({ 'a.txt': lines('one two three') });
  shop.site.settings['quipu.permissions'] = { preset: 'ask' };
  await shop.open();
  const turn = await shop.ada.send(put('a.txt', lines('ONE two three')));
  const request = await shop.ada.request();
  await shop.save('a.txt', lines('one two mine'));
  await shop.ada.settle(request, 'allow');
  await shop.ada.ending(turn);

  expect(shop.read('a.txt')).toBe(lines('ONE two mine'));
});

test('agents that edit one file at the same moment all land', async () => {
  const words = ['a', 'b', 'c', 'd', 'e', 'f', 'g', 'h'];
  const shop = await new Workshop({ 'a.txt': lines(words.join(' ')) }).open();
  const shout = (word: string) => replace('a.txt', word, word.toUpperCase());
  await Promise.all([
    shop.ada.ask(...words.slice(0, 4).map(shout)),
    shop.bo.ask(...words.slice(4).map(shout)),
  ]);

  expect(shop.read('a.txt')).toBe(lines('A B C D E F G H'));
  const authors = (await shop.edits('a.txt')).map(({ patch }) => [
    patch.hunks[0].adds[0] < 'E' ? shop.ada.scope : shop.bo.scope,
    patch.scope,
  ]);
  expect(authors).toHaveLength(8);
  expect(authors.filter(([expected, recorded]) => expected !== recorded)).toEqual([]);
});
