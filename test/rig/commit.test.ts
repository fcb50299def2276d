import { chmodSync, existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import type { RunChange } from '../../src/knot/run/changed-files';
import { commitMessage, commitRun, type CommitOrder } from '../../src/knot/run/commit';
import { ABSENT } from '../../src/ledger/files/snapshot';
import { isAlive } from '../support/alive';
import { lines, put, replace, Workshop } from '../support/files';
import { knot, RigShop } from '../support/rig';
import { until } from '../support/room';

const TIE_OFF = 'rig/tie-offs/main-loom/tie-off-check.md';
const BIRDS = lines('crow dove finch gull heron ibis jay');

test('staged, partly staged and unstaged work stays as it was, and shared files are named', async () => {
  const names = ['staged', 'partly', 'unstaged', 'gone', 'dirty', 'hidden', 'busy', 'carried'];
  const shop = shopWith(
    [
      ...['clean', 'dirty', 'hidden', 'busy', 'new'].map((name) => replace(name, 'jay', 'JAY')),
      'run mv carried moved',
      'until ../go',
    ],
    Object.fromEntries([...names, 'clean'].map((name) => [name, `${name}\n${BIRDS}`])),
  );
  shop.sh('for f in staged partly hidden added; do echo mine >> $f; git add $f; done');
  shop.sh('for f in partly unstaged dirty carried new; do echo jay too >> $f; done');
  shop.sh('git rm -q gone && git show HEAD:hidden > hidden');
  const theirs = () => [shop.sh('git diff --cached'), shop.sh('git diff partly unstaged')];
  const before = theirs();
  await shop.start();

  shop.write('menus/lunch.md', 'Soup');
  await until(() => existsSync(shop.site.file('moved')));
  await shop.save('busy', shop.read('busy').replace('crow', 'CROW'));
  shop.write('../go', '');

  const [{ committed }] = await shop.afterRuns(1);
  expect(committed.commit).toBe(shop.sh('git rev-parse HEAD').trim());
  expect(inCommit(shop)).toEqual(['M clean', `A ${TIE_OFF}`]);
  expect(committed.leftOut.toSorted()).toEqual(
    ['busy', 'carried', 'dirty', 'hidden', 'moved', 'new'].map((name) => shop.site.file(name)),
  );
  expect(theirs()).toEqual(before);
  expect(shop.read('busy')).toMatch(/CROW.*JAY/s);
});

test('created, deleted and renamed files are committed, whatever their names or who staged them', async () => {
  const shop = shopWith(
    [
      `run rm doomed && mv old new && for f in 'a b' café '*' -f ':!x'; do echo "$f" > "./$f"; done`,
      'run git mv first second',
      replace('second', 'jay', 'JAY'),
      put('added', 'one\n'),
      'run git add added && git rm -q removed',
      put('added', 'two\n'),
      replace('windows.bat', 'one', 'two'),
      'run echo junk > junk.log',
    ],
    {
      '.gitattributes': '*.bat eol=crlf\n',
      '.gitignore': '*.log\n',
      'windows.bat': 'one\r\n',
      doomed: 'dodo\n',
      removed: 'moa\n',
      old: 'kite\n',
      first: BIRDS,
      bystander: 'lark\n',
    },
  );
  shop.write('bystander', 'mine\n');

  expect(await runOnce(shop)).toMatchObject({ leftOut: [] });
  expect(inCommit(shop)).toEqual([
    ...['A *', 'A -f', 'A :!x', 'A a b', 'A added', 'A café', 'D doomed', 'D first', 'A new'],
    ...['D old', 'D removed', `A ${TIE_OFF}`, 'A second', 'M windows.bat'],
  ]);
  expect(shop.sh('git status --short --untracked-files=no')).toBe(' M bystander\n');
});

test('a knot that is not versioned commits nothing', async () => {
  const shop = new RigShop(knot('check', 'menus', ['say Done.'], { 'git-versioned': 'false' }));
  shop.commit();

  expect(await runOnce(shop)).toBeUndefined();
  expect(shop.sh('git log --format=%s')).toBe('Begin\n');
});

test('a commit waits for a merge, also across a restart, and a run for a rebase', async () => {
  const shop = shopWith([put('prices', 'soup 6\n'), 'until ../go']);
  shop.sh('git switch -qc side && git commit -q --allow-empty -m Side && git switch -q main');
  await shop.start();
  shop.write('menus/lunch.md', 'Soup');
  await until(() => existsSync(shop.site.file('prices')));
  shop.sh('git merge --no-ff --no-commit side && touch ../go');
  await until(() => shop.rig.delay?.includes('merge'));

  await shop.room.close();
  await shop.load();
  await until(() => shop.rig.delay?.includes('merge'));
  shop.sh('git commit -qm Merge');
  await shop.afterRuns(1);
  expect(inCommit(shop)).toEqual(['A prices', `A ${TIE_OFF}`]);
  expect(shop.site.prompts).toHaveLength(1);

  shop.sh('git rebase --exec false HEAD~ || true');
  shop.write('menus/dinner.md', 'Stew');
  await until(() => shop.rig.delay?.includes('rebase'));
  shop.sh('git rebase --continue');
  await shop.afterRuns(2);
  expect(shop.sh('git log -3 --format=%s main')).toMatch(/dinner.*\n.*lunch.*\nMerge\n/);
});

test('a hook that refuses without a word is shown, and the next commit has the tie-off', async () => {
  const shop = shopWith([]);
  shop.sh('echo mine > staged && git add staged');
  const index = shop.sh('git ls-files --stage');
  const hook = addHook(shop, 'pre-commit', 'exit 1');

  expect(await runOnce(shop)).toEqual({ error: expect.stringContaining('hook'), leftOut: [] });
  expect(shop.sh('git ls-files --stage')).toBe(index);

  rmSync(hook);
  shop.write('menus/dinner.md', 'Stew');
  await shop.afterRuns(2);
  expect(shop.sh(`git show HEAD:${TIE_OFF}`)).toMatch(/lunch\.md.*dinner\.md/s);
});

test('a hook that hangs ends with the room, and the commit is made at the next start', async () => {
  const shop = shopWith([put('prices', 'soup 6\n')]);
  const index = shop.sh('git ls-files --stage');
  const hook = addHook(shop, 'pre-commit', 'echo $$ > ../pid; touch ../hangs; exec sleep 600');
  await shop.start();
  shop.write('menus/lunch.md', 'Soup');
  await until(() => existsSync(shop.site.file('../hangs')));

  await shop.room.close();
  await until(() => !isAlive(Number(shop.read('../pid'))));
  expect(shop.sh('git ls-files --stage')).toBe(index);

  rmSync(hook);
  await shop.load();
  await shop.afterRuns(1);
  expect(inCommit(shop)).toEqual(['A prices', `A ${TIE_OFF}`]);
  expect(shop.site.prompts).toHaveLength(1);
});

test('a commit counts if only the hook after it is stopped', async () => {
  const shop = repository();
  addHook(shop, 'post-commit', 'touch ../hangs; exec sleep 600');
  const stop = new AbortController();
  const committing = commit(shop, { signal: stop.signal });
  await until(() => existsSync(shop.site.file('../hangs')));
  stop.abort();

  expect(await committing).toEqual({ commit: shop.sh('git rev-parse HEAD').trim(), leftOut: [] });
  expect(shop.sh('git status --short')).toBe('');
});

test('a project in a subfolder gets the first commit, once git has an identity', async () => {
  const shop = new Workshop({ '../staged': 'mine' });
  shop.sh('cd .. && git init -q && git config user.useConfigOnly true && git add staged');

  expect((await commit(shop)).error).toContain('user.email');
  expect(shop.sh('git ls-files ..')).toBe('../staged\n');

  shop.sh('git config user.name Test && git config user.email test@example.test');
  await commit(shop);
  expect(inCommit(shop)).toEqual([`A project/${TIE_OFF}`]);
  expect(shop.sh('git diff --cached --name-only')).toBe('staged\n');
});

test('more files than a command line holds are committed, without an ignored tie-off', async () => {
  const shop = repository({ '.gitignore': 'tie-offs/\n' });
  const changes = Array.from({ length: 1000 }, (_, index): RunChange => {
    const name = `many/${index}`.padEnd(200, '-');
    shop.write(name, '');
    return { file: shop.site.file(name), before: ABSENT, drafts: [], moves: [] };
  });

  expect(await commit(shop)).toEqual({ leftOut: [] });
  await commit(shop, { changes });
  expect(inCommit(shop)).toHaveLength(1000);
  expect(shop.sh('git status --short')).toBe('');
});

test('hooks get the owner’s environment, and their patterns still match', async () => {
  const shop = repository();
  addHook(shop, 'pre-commit', `git diff --cached --name-only -- '*.md'; git config a.b; exit 1`);
  const own = { GIT_CONFIG_PARAMETERS: "'a.b=c'", GIT_ASKPASS: 'ask', EDITOR: 'vi' };

  expect((await commit(shop, { env: { ...shop.site.env, ...own } })).error).toBe(`${TIE_OFF}\nc`);
});

test('without a repository, in any language, or without git, the commit is skipped', async () => {
  const french = new Workshop();
  const env = { ...french.site.env, LC_ALL: 'C.UTF-8', LANGUAGE: 'fr' };
  expect(await commit(french, { env })).toEqual({ leftOut: [] });

  const shop = repository();
  const { root } = shop.site;
  const bare = { HOME: root, PATH: root, SHELL: path.join(root, 'none') };
  // Quipu still finds a git that is where Homebrew puts it.
  expect((await commit(shop, { env: bare })).error).toBeUndefined();
});

test('a reply stays text in the message', async () => {
  const shop = repository();
  shop.sh('git config commit.cleanup strip && git config commit.verbose true');
  const scissors = `# ${'-'.repeat(24)} >8 ${'-'.repeat(24)}`;
  const start = ['# Heading', scissors, '$(touch made) `id` --amend'];
  const reply = [...start, '\x1b[31mred\x1b[0m\0\x07\r', ...Array(1200).fill('more')].join('\n');
  const task = { loom: 'main-loom', knot: 'check', file: 'two\nlines', kind: 'Created' } as const;

  await commit(shop, { message: commitMessage(task, reply) });
  expect(shop.sh('git log -1 --format=%B').trim().split('\n')).toEqual([
    'knot: check — processed two lines (Created)',
    '',
    ...start,
    'red\uFFFD\uFFFD',
    ...Array(996).fill('more'),
    '(204 more lines in the tie-off)',
  ]);
});

function shopWith(steps: string[], files = {}): RigShop {
  const shop = new RigShop({ ...knot('check', 'menus', [...steps, 'say Done.']), ...files });
  shop.commit();
  return shop;
}

async function runOnce(shop: RigShop) {
  await shop.start();
  shop.write('menus/lunch.md', 'Soup');
  return (await shop.afterRuns(1))[0].committed;
}

function repository(files = {}): Workshop {
  const shop = new Workshop({ 'notes.txt': 'Notes', ...files });
  shop.commit();
  return shop;
}

/** Commits a tie-off, without a room. */
function commit(shop: Workshop, order: Partial<CommitOrder> = {}) {
  const { folder: root, env } = shop.site;
  shop.write(TIE_OFF, 'Done.');
  const own = [shop.site.file(TIE_OFF)];
  return commitRun({ root, env, message: 'Tie off', own, changes: [], ...order });
}

function addHook({ site }: Workshop, name: string, script: string): string {
  const file = site.file(`.git/hooks/${name}`);
  mkdirSync(path.dirname(file), { recursive: true });
  writeFileSync(file, `#!/bin/sh\n${script}\n`);
  chmodSync(file, 0o755);
  return file;
}

function inCommit(shop: Workshop): string[] {
  const output = shop.sh('git -c core.quotePath=false show --name-status --no-renames --format=');
  return output.trim().replaceAll('\t', ' ').split('\n');
}
