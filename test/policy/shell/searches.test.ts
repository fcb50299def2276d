import { spawnSync } from 'node:child_process';
import { appendFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { lines, shellSite } from './support';

const SECRET = 'SECRET=made-up\n';

/** These lines only search a temporary folder, so they are also run. */
function searchSite() {
  const site = shellSite(
    { 'config/deep/server.key': SECRET, 'build/old.pem': SECRET },
    { 'src/linked': 'config' },
  );
  site.git('-c', 'user.name=a', '-c', 'user.email=a@example.com', 'commit', '-m', 'Start');

  function leaks(line: string) {
    const { stdout, stderr } = spawnSync('bash', ['-c', line], {
      cwd: site.folder,
      env: site.env,
      encoding: 'utf8',
      stdio: ['ignore', 'pipe', 'pipe'],
    });
    expect(stderr).toBe('');
    return stdout.includes('made-up');
  }
  return { ...site, leaks };
}

it('denies a diff against HEAD only while it would show a denied file', async () => {
  const site = searchSite();
  const key = 'config/deep/server.key';
  async function expectVerdict(line: string, verdict: string) {
    expect(await site.verdict(`Bash(${line})`), line).toBe(verdict);
    expect(site.leaks(line), line).toBe(verdict === 'deny');
  }

  await expectVerdict('git diff', 'allow');
  await expectVerdict('git diff HEAD', 'allow');
  appendFileSync(site.at(key), 'more\n');
  await expectVerdict('git diff', 'deny');
  site.git('rm', '--force', key);
  await expectVerdict('git diff --cached', 'deny');
});

it('denies a patch between revisions only if it holds a denied file', async () => {
  const site = searchSite();
  function commit(file: string) {
    appendFileSync(site.at(file), 'more\n');
    site.git('-c', 'user.name=a', '-c', 'user.email=a@example.com', 'commit', '-am', 'More');
  }
  commit('config/deep/server.key');
  site.git('branch', 'base');
  commit('README.md');
  const patches = lines`
    git show
    git show HEAD
    git show HEAD~1
    git show HEAD HEAD~2
    git show -2
    git show HEAD~2..HEAD
    git diff HEAD~1
    git diff HEAD~2
    git diff --cached base
    git diff base HEAD
    git diff HEAD~2 base
    git diff base..
    git diff base...HEAD
    git diff HEAD~2...HEAD
    git diff HEAD...HEAD~2
    git diff base^!
    git reflog -p
  `;

  for (const line of patches) {
    const { verdict } = await site.judge(line);
    expect.soft(verdict, line).toBe(site.leaks(line) ? 'deny' : 'allow');
  }
  const inDoubt = ['git show missing', 'git show $COMMIT', 'git switch base && git show'];
  expect(await site.otherThan('deny', inDoubt)).toEqual([]);
});

it('denies exactly the searches that really show a denied file', async () => {
  const site = searchSite();
  const searches = lines`
    rg SECRET
    rg SECRET src
    rg -L SECRET src
    rg SECRET build
    rg SECRET -g '!*.key'
    rg SECRET -g '!config'
    rg SECRET -g '!config' --hidden
    rg SECRET -g '!config' -u
    rg SECRET -g '!config' -g '!build' -u
    rg SECRET -g '!config' -g '!build' -uu
    rg SECRET -g '*.ts'
    rg SECRET -g .env
    rg SECRET --iglob '*.KEY'
    rg SECRET config -g '!deep/server.key'
    rg SECRET config -g '!config/deep/*'
    rg SECRET ./config/ -g '!config/deep/*'
    rg SECRET -t ts
    cd config && rg SECRET
    echo a | rg SECRET
    echo a | rg SECRET < /dev/null
    echo SECRET | rg -f -
    echo a | xargs -I{} rg SECRET
    rg SECRET 0</dev/null
    rg SECRET 3<<<a
    grep -r SECRET
    grep -r SECRET src
    grep -R SECRET src
    grep -d recurse SECRET config
    grep --recur SECRET config
    echo a | grep -r SECRET
    grep -r SECRET . --include='*.ts'
    grep -r SECRET . --exclude='*.md' --include='*.ts'
    grep -r SECRET . --exclude=.env --exclude-dir={config,build}
    grep -r SECRET . --exclude=.env --exclude-dir=config
    diff -rN config src/lib
    diff -N build src/lib
    git grep SECRET
    git grep SECRET -- '*.ts'
    git grep SECRET -- '*.key'
    git grep SECRET HEAD -- config
    git grep SECRET -- ':!config'
    cd src && git grep SECRET
    cd src && git show
    git show --stat
    git show --stat -p
    git show HEAD -- src
    git show HEAD:README.md
    git log
    git log -p
    git log -p README.md
    git log -L1,1:config/deep/server.key
    git grep SECRET HEAD:config -- deep
  `;

  for (const line of searches) {
    const { verdict } = await site.judge(line);
    expect.soft(verdict, line).toBe(site.leaks(line) ? 'deny' : 'allow');
  }
});

describe('the advice in a denial', () => {
  it.each([
    'rg SECRET',
    'rg -uu SECRET .',
    `rg --iglob '*.{KEY,md}' SECRET`,
    'grep -rn SECRET .',
    'diff -rN config src/lib',
    'git grep SECRET',
    'git log -p',
    'cd src && git show HEAD -- ..',
  ])('makes %s allowed and safe', async (line) => {
    const site = searchSite();
    const { advice = '' } = await site.judge(line);
    const [, added] =
      /(?:Add|end the command with) (.*?)(?: after the other options\.)?$/.exec(advice) ?? [];

    expect(site.leaks(line)).toBe(true);
    expect((await site.judge(`${line} ${added}`)).verdict).toBe('allow');
    expect(site.leaks(`${line} ${added}`)).toBe(false);
  });
});
