import { existsSync, mkdirSync, readdirSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { createWorktree } from '../../../src/room/team/worktree';
import { put } from '../../support/files';
import { postgresForFile } from '../../support/postgres';
import { until } from '../../support/room';
import { tempFolder } from '../../support/sandbox';
import { synced } from '../../support/shared-team';
import { claimCreation, creation } from './claims';
import { desksWith } from './desks';
import { terminalAndDesk } from './terminal';

const server = postgresForFile();

test('the room reports each way out of its folder, and no name that is merely unusual', async () => {
  const [ann, bea] = await desksWith({ 'src/a': '', '.git/config': '' }, 'owner');
  const { site } = ann.shop;
  symlinkSync(tempFolder(), site.file('door'), 'junction');
  symlinkSync(site.file('.git'), site.file('hatch'), 'junction');
  symlinkSync(site.file('src'), site.file('alias'), 'junction');
  const receive = (names: string[]) =>
    ann.peer.ledger.receive(names.flatMap((name) => creation(bea.peer.identity, name)));

  await receive(['src/b', 'alias/b', '12:00.log', 'a..b', '.github/x', 'x'.repeat(300)]);
  expect(await ann.room.run({ type: 'listUnverified' })).toEqual({ report: undefined });

  const names = [
    ...['../x', 'src/../../x', '/x', '.git/config', 'src/.GIT/x', 'door/x', 'hatch/config'],
    ...['C:/x', 'c:x', 'a\\..\\..\\x', '\\x', '.git./x', '.git::$INDEX_ALLOCATION/x'],
    ...['GIT~1/x', '.g\u200cit/x', 'nul'],
  ];
  await receive(names);
  const moved = creation(bea.peer.identity, 'moved', undefined, { movedFrom: '../y' });
  await ann.peer.ledger.receive(moved);
  const count = names.length * 2 + 1;
  const findings = [{ doubt: 'outside', home: bea.peer.home, count, isSuspicious: true }];
  expect(await until(() => ann.peer.view.unverified)).toMatchObject({ findings });
  await ann.reopen();
  expect(await ann.room.run({ type: 'listUnverified' })).toMatchObject({ report: { findings } });

  // Or the others would report this home in turn.
  await ann.take({ paths: ['moved'] });
  await bea.peer.pull(ann.peer);
  const { report } = await bea.room.run({ type: 'listUnverified' });
  expect(report.findings.map(({ home }) => home)).not.toContain(ann.peer.home);
});

test('work in a member’s worktree raises no alarm in any order, and covers for no other path', async () => {
  const [ann, bea] = await desksWith({ 'a.txt': 'a\n' }, 'human');
  const { site } = bea.shop;
  bea.shop.commit();
  const folder = await createWorktree(site.folder, 'side', site.env);
  await (await bea.shop.hire('Ada', { folder })).ask(put('a.txt', 'side\n'));
  await ann.room.run({ type: 'listUnverified' });
  await ann.peer.ledger.receive((await bea.peer.entries()).reverse());

  expect(await ann.room.run({ type: 'listUnverified' })).toEqual({ report: undefined });
  expect(await ann.list()).toMatchObject({
    offers: [],
    refused: [{ path: '../project-side/a.txt', reason: expect.stringContaining('in a worktree') }],
  });
  await ann.dismiss();
  await bea.peer.pull(ann.peer);
  expect(await bea.room.run({ type: 'listUnverified' })).toEqual({ report: undefined });

  const names = ['../x', '../project-side/../x', '../project-side/.git/config', `${folder}/x`];
  await ann.peer.ledger.receive(names.flatMap((name) => creation(bea.peer.identity, name)));
  const { report } = await ann.room.run({ type: 'listUnverified' });
  expect(report.findings).toMatchObject([{ doubt: 'outside', count: names.length * 2 }]);
});

test('a file is known to be in a worktree once its agent has arrived, however late', async () => {
  const [ann, bea] = await desksWith({ 'a.txt': 'a\n' }, 'human');
  const { site } = bea.shop;
  bea.shop.commit();
  const folder = await createWorktree(site.folder, 'side', site.env);
  await (await bea.shop.hire('Ada', { folder })).ask(put('a.txt', 'side\n'));
  const entries = await bea.peer.entries();
  await ann.peer.ledger.receive(entries.filter(({ verb }) => verb !== 'agent.identity'));
  expect((await ann.list()).refused[0].reason).toContain('leads out');

  await ann.peer.ledger.receive(entries);

  expect((await ann.list()).refused[0].reason).toContain('in a worktree');
});

test('"quipu team" and "quipu verify" report such a record, and nothing is written', async () => {
  const { ann, bea } = await terminalAndDesk(await server.newDatabase());
  const outside = path.join(ann.root, 'outside');
  mkdirSync(outside);
  symlinkSync(outside, ann.file('door'), 'junction');
  for (const name of ['../outside/a', path.join(outside, 'b'), 'door/c', '.git/config']) {
    await claimCreation(bea.peer, name);
  }
  await synced(bea.peer);

  const sentence = `Suspicious: The key of Bea (${bea.peer.home}) has signed 8 records about a path outside`;
  expect((await ann.quipu('team')).stdout).toContain(sentence);
  expect((await ann.quipu('verify')).stdout).toContain(sentence);
  expect(JSON.parse((await ann.quipu('team', '--json')).stdout).findings).toMatchObject([
    { doubt: 'outside', count: 8, isSuspicious: true },
  ]);
  expect(readdirSync(outside)).toEqual([]);
  expect(existsSync(ann.file('.git'))).toBe(false);
});
