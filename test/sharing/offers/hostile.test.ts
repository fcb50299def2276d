import { linkSync, readdirSync, rmSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { expect, test, vi } from 'vitest';
import { sha256 } from '../../../src/ledger/hash';
import { bounded } from '../../../src/ledger/offers/bounded';
import { roomStorage } from '../../../src/room/home';
import { forge, stranger } from '../../support/peers';
import { tempFolder } from '../../support/sandbox';
import { creation } from './claims';
import { desksWith, type Desk } from './desks';

async function reasonsAt(desk: Desk): Promise<Record<string, string>> {
  return Object.fromEntries((await desk.list()).refused.map(({ path, reason }) => [path, reason]));
}

test('no path is written that leads anywhere but to a file of the folder', async () => {
  const files = { 'src/Main.ts': '', 'tree/.git': 'gitdir: x', '.gitignore': '*.log\n', plain: '' };
  const [ann, bea] = await desksWith(files, 'owner');
  const { site } = ann.shop;
  const outside = tempFolder();
  site.settings['quipu.permissions'] = { deny: ['Edit(locked/**)'] };
  symlinkSync(outside, site.file('door'), 'junction');
  linkSync(site.file('plain'), site.file('twin'));
  const expected = {
    [`../${path.basename(outside)}/x`]: 'leads out',
    'src/../../x': 'leads out',
    [path.join(outside, 'x')]: 'absolute',
    'C:/x': 'absolute',
    'a\\..\\x': 'backslash',
    'a//x': 'empty part',
    '': 'empty part',
    'a\nb': 'cannot be seen',
    '.g\u200cit/config': 'cannot be seen',
    '.GIT/hooks/pre-commit': '.git',
    'GIT~1/config': 'short name',
    'src/nul.txt': 'device',
    'x.txt:stream': 'Windows',
    '.git./config': 'Windows',
    ['x'.repeat(300)]: 'too long',
    'src/main.ts': 'case',
    'SRC/other.ts': 'case',
    door: 'is a link',
    'door/x': 'through a link',
    twin: 'hard link',
    'tree/x': 'worktree',
    src: 'no file',
    'plain/x': 'in the place of its folder',
    '.env': 'deny',
    'locked/x': 'deny',
    'x.log': 'ignored',
    'node_modules/x/index.js': 'ignored',
  };
  const names = Object.keys(expected);
  await ann.peer.ledger.receive(names.flatMap((name) => creation(bea.peer.identity, name)));

  expect(await reasonsAt(ann)).toEqual(
    Object.fromEntries(
      Object.entries(expected).map(([name, words]) => [name, expect.stringContaining(words)]),
    ),
  );
  expect(ann.peer.view.offers).toMatchObject({ members: [], refused: names.length });
  const selection = { member: bea.peer.home, paths: [...names, 'a\0b'], replaces: true };
  await expect(ann.take(selection)).rejects.toThrow('There is nothing to take.');
  expect(readdirSync(outside)).toEqual([]);
  await ann.dismiss();
  expect(await reasonsAt(ann)).toEqual({});
});

test('a folder that has become a link since the preview is not written through', async () => {
  const [ann, bea] = await desksWith({ 'src/a': '' }, 'human');
  const outside = tempFolder();
  await ann.peer.ledger.receive(creation(bea.peer.identity, 'src/x'));
  const { token, files } = await ann.preview();
  expect(files).toHaveLength(1);
  rmSync(ann.shop.site.file('src'), { recursive: true });
  symlinkSync(outside, ann.shop.site.file('src'), 'junction');
  await expect(ann.room.run({ type: 'takeOffers', token })).rejects.toThrow('Nothing was taken');
  expect(readdirSync(outside)).toEqual([]);
});

test('false bytes, namesakes and malformed edits are left, and the rest is still offered', async () => {
  const [ann, bea] = await desksWith({}, 'human');
  const key = bea.peer.identity;
  const blob = sha256('promised');
  const run = [1, 0, 1] as [number, number, number];
  await ann.peer.ledger.receive([
    forge(key, { verb: 'blob.added', artifact: `blob:${blob}`, patch: { data: btoa('other') } }),
    ...creation(key, 'blob', { form: { type: 'binary', blob, size: 8, mode: 0o644 }, lines: [] }),
    ...['File', 'file', '.vscode/tasks.json'].flatMap((name) => creation(key, name)),
    ...creation(key, 'huge', undefined, { update: 'A'.repeat(2_000_000) }),
    ...creation(key, 'link', { form: { type: 'link', target: 'File' }, lines: [] }),
    ...creation(key, 'garbled', undefined, { update: '/////w==' }),
    ...creation(key, 'repeats', undefined, {
      hunks: [{ removes: Array.from({ length: 50_000 }, () => run), adds: [] }],
    }),
    ...creation(key, 'orphan', undefined, { parents: [sha256('never')] }),
    ...creation(await stranger(), 'strange'),
  ]);
  expect(Object.keys(await reasonsAt(ann))).toEqual(['garbled', 'huge', 'link', 'repeats']);
  const { files, left } = await ann.preview();
  expect(files.map(({ path, cautions }) => [path, cautions.length])).toEqual([
    ['.vscode/tasks.json', 1],
    ['File', 0],
  ]);
  expect(left.find(({ path }) => path === 'blob').reason).toContain('no bytes that match');
  expect(left.find(({ path }) => path === 'file').reason).toContain('clashes');
});

test('records that do not lead back to a beginning leave the earlier offer as it was', async () => {
  const [ann, bea] = await desksWith({}, 'human');
  const key = bea.peer.identity;
  await ann.peer.ledger.receive(creation(key, 'a'));
  const [, orphan] = creation(key, 'a', undefined, { parents: [sha256('never')] });
  await ann.peer.ledger.receive([orphan]);
  expect(await ann.offers()).toEqual(['Bea a fits']);
});

test('a computation that does not end is stopped', () => {
  expect(() =>
    bounded(() => {
      for (;;) {
        Math.random();
      }
    }),
  ).toThrow('timed out');
  expect(bounded(() => 1)).toBe(1);
});

test('only the files that have changed are folded again, also after a restart', async () => {
  const [ann, bea] = await desksWith({}, 'human');
  const receive = (...names: string[]) =>
    ann.peer.ledger.receive(names.flatMap((name) => creation(bea.peer.identity, name)));
  const foldedBy = async (task: () => Promise<unknown>): Promise<string[]> => {
    const queries = vi.spyOn(ann.peer.ledger.store, 'query');
    await task();
    await ann.list();
    const artifacts = queries.mock.calls.flatMap(([query]) => query.artifacts ?? []);
    queries.mockRestore();
    return [...new Set(artifacts.filter((artifact) => artifact.startsWith('file:')))];
  };
  await receive('a', 'b', 'c');
  await ann.list();
  expect(await foldedBy(() => receive('d'))).toEqual(['file:d']);

  const listed = await ann.list();
  await ann.reopen();
  expect(await foldedBy(() => Promise.resolve(ann.shop.write('b', 'evil\n')))).toEqual(['file:b']);
  rmSync(ann.shop.site.file('b'));
  expect(await ann.list()).toEqual(listed);

  await ann.room.close();
  rmSync(path.join(roomStorage(ann.shop.site.home, ann.shop.site.folder), 'scratch/offers.json'));
  await ann.reopen();
  expect(await ann.list()).toEqual(listed);
});
