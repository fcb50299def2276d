import { chmodSync, readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { describeSwitch } from '../../src/room/files/switch-news';
import { lines, put, replace, Workshop } from '../support/files';
import { Chat, until } from '../support/room';

const FORMAT = 'tr a-z A-Z < a.txt > ../formatted && cat ../formatted > a.txt';

/** Both agents have read a committed file, and Ada has edited it. */
async function afterAnEdit() {
  const shop = new Workshop({ 'a.txt': lines('one two three') });
  shop.commit();
  shop.write('.git/hooks/pre-commit', `#!/bin/sh\n${FORMAT} && git add a.txt\n`);
  chmodSync(shop.site.file('.git/hooks/pre-commit'), 0o755);
  await shop.open();
  await shop.bo.ask('read a.txt');
  await shop.ada.ask('read a.txt', put('a.txt', lines('one ada three')));
  return shop;
}

async function switches(shop: Workshop) {
  const records = await shop.site.records();
  return records.filter((record) => record.verb === 'workspace.switched');
}

describe.each([
  ['a formatter', FORMAT, 'ONE ADA THREE'],
  ['a commit hook', 'git commit -qam Change', 'ONE ADA THREE'],
  ['git stash', 'git stash -q', 'one two three'],
])('%s after an agent’s edit raises no conflict and no notice', (_, command, words) => {
  test.each(['the user', 'that agent', 'another agent'])('when %s runs it', async (runner) => {
    const shop = await afterAnEdit();
    if (runner === 'the user') {
      shop.sh(command);
    } else {
      await (runner === 'that agent' ? shop.ada : shop.bo).ask(`run ${command}`);
    }
    await until(async () => (await shop.edits('a.txt')).length > 1);
    await shop.ada.ask('read a.txt');

    expect(shop.read('a.txt')).toBe(lines(words));
    expect(shop.conflicts).toEqual([]);
    expect(await shop.notes()).toEqual([]);
  });
});

test('an agent can write again what git has taken back', async () => {
  const shop = await afterAnEdit();
  shop.sh('git checkout -q a.txt');
  await shop.ada.ask(put('a.txt', lines('one ada three')));

  expect(shop.read('a.txt')).toBe(lines('one ada three'));
});

describe('a branch switch is one event', () => {
  async function withOtherBranch() {
    const names = Array.from({ length: 300 }, (_, index) => `src/${index}.txt`);
    const shop = new Workshop(Object.fromEntries(names.map((name) => [name, 'here\n'])));
    shop.commit();
    shop.sh('git checkout -qb other');
    names.forEach((name) => shop.write(name, 'there\n'));
    shop.sh('git commit -qam Other && git checkout -q main');
    await shop.open();
    await shop.ada.ask(replace('src/0.txt', 'here', 'mine'), 'run git commit -qam Mine');
    return shop;
  }

  test.each(['the user', 'an agent'])('when %s makes it', async (maker) => {
    const shop = await withOtherBranch();
    if (maker === 'the user') {
      shop.sh('git checkout -q other');
    } else {
      await shop.ada.ask('run git checkout -q other');
    }
    await until(async () => (await switches(shop)).length > 0);
    await shop.ada.ask('run true');

    expect(await switches(shop)).toMatchObject([
      { patch: { from: 'main', to: 'other', fileCount: 300 } },
    ]);
    const records = await shop.site.records();
    expect(records.filter(({ verb }) => verb === 'workspace.edit')).toHaveLength(2);

    await shop.ada.ask('run sh -c "echo more >> src/0.t""xt"');
    expect(shop.read('src/0.txt')).toBe(lines('there more'));
    expect((await shop.edits('src/0.txt')).at(-1).patch.hunks).toMatchObject([{ removes: [] }]);
    expect(shop.conflicts).toEqual([]);
  });
});

describe('a branch switch is told', () => {
  async function withTwoBranches() {
    const shop = new Workshop({ 'a.txt': 'here\n' });
    shop.commit();
    shop.sh('git checkout -qb other && echo there > a.txt && git commit -qam Other');
    shop.sh('git checkout -q main && git worktree add -q -b apart ../apart');
    await shop.open();
    const notices: string[] = [];
    shop.room.watchNews(
      (news) => news.type === 'switched' && notices.push(describeSwitch(news, 'shop')),
    );
    async function toldWithNext(chat: Chat) {
      await chat.ask('say Done.');
      return shop.site.prompts.at(-1).blocks.find((block) => block.includes('git put other files'));
    }
    return { shop, notices, toldWithNext };
  }

  test('to the owner, and once to each other agent of that checkout', async () => {
    const { shop, notices, toldWithNext } = await withTwoBranches();
    const cy = await shop.hire('Cy', { folder: '../apart' });
    await cy.ask('say Elsewhere.');
    const turn = await shop.bo.send('say Working.', `until ${shop.site.file('../go')}`);
    await expect.poll(() => shop.bo.story).toContain('reply: Working.');
    await shop.ada.ask('run git checkout -q other');

    await expect
      .poll(() => notices)
      .toEqual(['Ada has switched shop from main to other (1 file), while Bo is at work there.']);
    shop.write('../go', '');
    await shop.bo.ending(turn);
    await shop.reopen();
    expect(await toldWithNext(shop.bo)).toContain('{"by":"Ada","from":"main","to":"other"');
    expect(await toldWithNext(shop.bo)).toBeUndefined();
    expect(await toldWithNext(shop.ada)).toBeUndefined();
    expect(await toldWithNext(await Chat.watch(shop.room, cy.scope))).toBeUndefined();
  });

  test('in the middle of a turn by check-messages, and not to a conversation that begins later', async () => {
    const { shop, notices, toldWithNext } = await withTwoBranches();
    const turn = await shop.bo.send(
      'read a.txt',
      'say Working.',
      `until ${shop.site.file('../go')}`,
      'tool check-messages {}',
    );
    await expect.poll(() => shop.bo.story).toContain('reply: Working.');
    shop.sh('git checkout -q other');
    await expect.poll(() => notices).toEqual([expect.stringMatching(/^Git has switched/)]);
    shop.write('../go', '');
    await shop.bo.ending(turn);

    expect(shop.bo.tools.at(-1).output).toContain('{"by":"outside","from":"main","to":"other"');
    expect(await toldWithNext(shop.bo)).toBeUndefined();
    expect(await toldWithNext(shop.ada)).toBeUndefined();
  });
});

/** Two edits of a.txt wait to be written as one, because git has stopped in a merge of b.txt. */
async function duringAMerge() {
  const shop = new Workshop({ 'a.txt': lines('one two three'), 'b.txt': 'base\n' });
  shop.commit();
  shop.sh('git checkout -qb other && echo other > b.txt && git commit -qam Other');
  shop.sh('git checkout -q main && echo main > b.txt && git commit -qam Main');
  shop.sh('! git merge -q other');
  await shop.open();
  await shop.bo.ask('read a.txt');
  await shop.ada.ask(replace('a.txt', 'one', 'ONE'));
  await shop.bo.ask(put('a.txt', lines('one two THREE')));
  return shop;
}

test('a merge that waits is discarded with the rest by a hard reset', async () => {
  const shop = await duringAMerge();
  shop.sh('git reset -q --hard && git checkout -q other');
  await shop.ada.ask('read a.txt');

  expect(shop.read('a.txt')).toBe(lines('one two three'));
});

test('a merge is written only once git has finished its own, even after a restart', async () => {
  const shop = await duringAMerge();
  await shop.reopen();
  await shop.ada.ask('read a.txt');
  expect(shop.read('a.txt')).toBe(lines('one two THREE'));

  shop.sh('echo both > b.txt && git commit -qm Merge -i b.txt');
  await expect.poll(() => shop.read('a.txt')).toBe(lines('ONE two THREE'));
});

test('merging leaves HEAD and the index as they were', async () => {
  const shop = await afterAnEdit();
  const state = () => ['HEAD', 'index'].map((name) => readFileSync(shop.site.file(`.git/${name}`)));
  const before = state();
  await shop.bo.ask(put('a.txt', lines('one two bo')), 'run echo x > new.txt');

  expect(shop.read('a.txt')).toBe(lines('one ada bo'));
  expect(state()).toEqual(before);
});
