import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { Site } from './site';

/** On `other`, `a` differs, `gone` is removed and `deep/new` is added. */
function twoBranches(): Site {
  const site = Site.committed({ a: 'a\n', b: 'b\n', gone: 'gone\n' });
  site.run(`git checkout -qb other && echo other > a && rm gone && mkdir deep && echo new > deep/new
    git add -A && git commit -qm other && git checkout -q main`);
  return site;
}

const TO_OTHER = { from: 'main', to: 'other', fileCount: 3 };
const ON_MAIN = { from: 'main', to: 'main', fileCount: 3 };

describe('a switch', () => {
  it.each([
    ['git checkout -q other', TO_OTHER],
    ['git merge -q other', ON_MAIN],
    ['git merge -q --no-ff other', ON_MAIN],
    ['git pull -q . other', ON_MAIN],
    ['git reset -q --hard other', ON_MAIN],
    ['git cherry-pick other', ON_MAIN],
    ['git checkout -qb fresh', { from: 'main', to: 'fresh', fileCount: 0 }],
    ['git checkout -q other && git gc -q', TO_OTHER],
  ])('is one event for %s', async (command, switched) => {
    const { after, take } = await twoBranches().watch();
    expect(await after(command)).toEqual({ files: {}, switched });
    expect(await take()).toEqual({ files: {} });
  });

  it.each([
    ['echo x > a && git commit -qam x', { a: 'a\n' }],
    ['git reset -q --soft other', {}],
    ['git reset -q other && echo x > a', { a: 'a\n' }],
    ['git checkout -q other -- a', { a: 'a\n' }],
    ['git checkout -q other && git checkout -q main', {}],
  ])('is not seen in %s', async (command, files) => {
    const { after } = await twoBranches().watch();
    expect(await after(command)).toEqual({ files });
  });

  it('is not seen in a stash', async () => {
    const { after } = await twoBranches().watch();
    await after('echo mine > a');
    expect(await after('git stash -q')).toEqual({ files: { a: 'mine\n' } });
    expect(await after('git stash pop -q')).toEqual({ files: { a: 'a\n' } });
  });

  it.each(['', '&& git add -A && git commit -qm x'])(
    'keeps what the same command edited %s',
    async (rest) => {
      const { after } = await twoBranches().watch();
      const edits = 'echo x > a && echo x > b && echo x > gone';
      expect(await after(`git checkout -q other && ${edits} ${rest}`)).toEqual({
        files: { a: 'other\n', b: 'b\n', gone: '(absent)' },
        switched: TO_OTHER,
      });
    },
  );

  it('gives later changes the bytes of the new branch', async () => {
    const { after } = await twoBranches().watch();
    await after('git checkout -q other');
    expect(await after('echo x > a && rm -r deep')).toEqual({
      files: { a: 'other\n', 'deep/new': 'new\n' },
    });
  });

  it('keeps an edit that was committed and then rebased', async () => {
    const { after } = await twoBranches().watch();
    expect(await after('echo x > b && git commit -qam x && git rebase -q other')).toEqual({
      files: { b: 'b\n' },
      switched: ON_MAIN,
    });
  });

  it('names a detached HEAD by its hash', async () => {
    const site = twoBranches();
    const { after } = await site.watch();
    const to = site.run('git rev-parse --short=7 other');
    expect((await after('git checkout -q --detach other')).switched).toEqual({ ...TO_OTHER, to });
  });

  it('is seen without a reflog', async () => {
    const site = twoBranches();
    site.run('git config core.logAllRefUpdates false && rm -r .git/logs');
    const { after } = await site.watch();
    expect(await after('git checkout -q other')).toEqual({ files: {}, switched: TO_OTHER });
  });

  it('is seen through CRLF and filters', async () => {
    const site = twoBranches();
    site.run(`git config core.autocrlf true && git config filter.up.smudge 'tr a-z A-Z'
      git config filter.up.clean 'tr A-Z a-z' && echo 'new filter=up' > .git/info/attributes`);
    const { after } = await site.watch();
    expect(await after('git checkout -q other')).toEqual({ files: {}, switched: TO_OTHER });
    expect((await after('echo x > a && echo x > deep/new')).files).toEqual({
      a: 'other\r\n',
      'deep/new': 'NEW\r\n',
    });
  });

  it('is seen in a linked worktree inside the folder', async () => {
    const site = twoBranches();
    site.run('git worktree add -q -b side inner');
    const { after } = await site.watch();
    expect(await after('cd inner && git checkout -q other && echo x > b')).toEqual({
      files: { 'inner/b': 'b\n' },
      switched: { ...TO_OTHER, from: 'side' },
    });
  });

  it('is announced though no file changes', async () => {
    const site = twoBranches();
    const { checkout } = await site.watch();
    const announced = new Promise<void>((resolve) => checkout.onDidChange(resolve));
    site.run('git checkout -qb fresh');
    await expect(announced).resolves.toBeUndefined();
  });
});

describe('a running checkout', () => {
  it('holds its files back until HEAD has moved', async () => {
    const site = twoBranches();
    const wait = 'touch ~/waiting; until [ -e ~/go ]; do touch .git/index.lock; sleep 0.05; done';
    site.run(`git config filter.slow.smudge '${wait}; cat'
      echo 'new filter=slow' > .git/info/attributes`);
    const { checkout, take } = await site.watch();
    const git = spawn('git', ['checkout', '-q', 'other'], { cwd: site.folder, env: site.env });
    try {
      await expect.poll(() => existsSync(`${site.home}/waiting`)).toBe(true);
      expect(await take()).toEqual({ files: {} });
      expect(checkout.gitWork(site.path('a'))).toBe('checkout');
      await new Promise<void>((resolve) => checkout.onDidChange(resolve));
    } finally {
      site.run('touch ~/go');
      await once(git, 'exit');
    }
    expect(await take()).toEqual({ files: {}, switched: TO_OTHER });
  });

  it('that starts while the last one is looked at loses no edit and adds none', async () => {
    const site = twoBranches();
    let meanwhile = '';
    const isDenied = async (): Promise<boolean> => {
      site.run(meanwhile);
      meanwhile = '';
      return false;
    };
    const { after, take } = await site.watch({ isDenied });
    meanwhile = 'git checkout -q main';
    expect(await after('git checkout -q other && echo x > b')).toEqual({
      files: {},
      switched: TO_OTHER,
    });
    expect(await take()).toEqual({
      files: { b: 'b\n' },
      switched: { from: 'other', to: 'main', fileCount: 3 },
    });
  });

  it('is not suspected for ever because of a lock that was left behind', async () => {
    const site = twoBranches();
    const { checkout, after, take } = await site.watch();
    expect(await after('touch .git/index.lock && echo x > a')).toEqual({ files: {} });
    site.run('touch -t 202001010000 .git/index.lock');
    expect(await take()).toEqual({ files: { a: 'a\n' } });
    expect(checkout.gitWork(site.path('a'))).toBeUndefined();
  });
});

describe('a conflict', () => {
  function diverged(): Site {
    const site = twoBranches();
    site.run('echo main > a && git commit -qam main');
    return site;
  }

  it.each([
    ['merge other', 'merge'],
    ['merge -s resolve other', 'merge'],
    ['rebase other', 'rebase'],
    ['cherry-pick other', 'cherry-pick'],
  ])("of git %s is git's, and its resolution is not", async (command, work) => {
    const site = diverged();
    const { checkout, after } = await site.watch();
    expect(await after(`! git ${command}`)).toMatchObject({ switched: { fileCount: 3 } });
    expect(checkout.gitWork(site.path('deep/new'))).toBe(work);

    expect(await after(`echo both > a && git add a && git ${work} --continue`)).toMatchObject({
      files: { a: expect.stringContaining('<<<<<<<') },
    });
    expect(checkout.gitWork(site.path('a'))).toBeUndefined();
  });

  it.each(['merge', 'rebase'])('leaves no changes when the %s is aborted', async (work) => {
    const { after } = await diverged().watch();
    expect((await after(`! git ${work} other`)).files).toEqual({});
    expect(await after(`git ${work} --abort`)).toEqual({
      files: {},
      switched: expect.objectContaining({ to: 'main', fileCount: 3 }),
    });
  });

  it('that the same command resolves is a change of the text with markers', async () => {
    const { after } = await diverged().watch();
    expect((await after('git merge other; echo both > a')).files).toEqual({
      a: expect.stringContaining('<<<<<<<'),
    });
  });

  it('in a nested repository concerns only the files in there', () => {
    const site = diverged();
    site.run('git worktree add -q -b side inner && cd inner && ! git merge other');
    const checkout = site.open();
    expect(checkout.gitWork(site.path('inner/a'))).toBe('merge');
    expect(checkout.gitWork(site.path('a'))).toBeUndefined();
  });
});
