import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { policySite } from './support';

const BYPASS = { preset: 'bypass' };

describe('a path pattern', () => {
  it.each([
    ['src/**', 'src/a.ts', true],
    ['src/**', 'src/deep/.hidden/a.ts', true],
    ['src/**', 'lib/src/a.ts', false],
    ['src/**', 'src-old/a.ts', false],
    ['src', 'lib/src/a.ts', true],
    ['src/', 'src/a.ts', true],
    ['./src', 'lib/src/a.ts', false],
    ['*.md', 'docs/a.md', true],
    ['./*.md', 'docs/a.md', false],
    ['src/*.{ts,tsx}', 'src/a.tsx', true],
    ['app/(shop)/[id]', 'app/(shop)/[id]/page.tsx', true],
    ['app/(shop)/[id]/*.tsx', 'app/(shop)/[id]/page.tsx', true],
    ['~/notes', '~/notes/a.txt', true],
    ['$HOME/notes', '~/notes/a.txt', true],
    ['../sibling/**', '../sibling/a.txt', true],
    ['src/**', 'src/../other/a.ts', false],
    ['src/**', 'other/../src/a.ts', true],
    ['docs/café.md', 'docs/café.md', true],
  ])('%s against %s: %s', async (pattern, file, matches) => {
    const site = policySite();
    const [call, rules] = [`Edit(${file})`, [`Edit(${pattern})`]];

    expect(await site.verdict(call, { allow: rules })).toBe(matches ? 'allow' : 'ask');
    expect(await site.verdict(call, { ...BYPASS, deny: rules })).toBe(matches ? 'deny' : 'allow');
  });

  it.each([
    ['**/notes.txt', '~/elsewhere/notes.txt'],
    ['notes.txt', 'NOTES.TXT'],
    ['/src/**', 'src/a.ts'],
    ['src\\a.ts', 'src/a.ts'],
    ['caf\u00e9.md', 'cafe\u0301.md'],
  ])('%s denies %s', async (pattern, file) => {
    const deny = [`Edit(${pattern})`];

    expect(await policySite().verdict(`Edit(${file})`, { ...BYPASS, deny })).toBe('deny');
  });

  it('allows nothing outside the folder unless it says so', async () => {
    const site = policySite();

    expect(await site.verdict('Edit(~/a.txt)', { allow: ['Edit(**)', 'Edit(*.txt)'] })).toBe('ask');
    expect(await site.verdict('Edit(~/a.txt)', { allow: [`Edit(${site.home}/*)`] })).toBe('allow');
  });
});

describe('a link', () => {
  const layout = {
    files: { '.env': 'A=1', '~/outside/a.txt': '', '~/.ssh/config': '', 'plain.txt': '' },
    links: {
      'innocent.txt': '.env',
      'src/out': '~/outside',
      keys: '~/.ssh',
      dangling: '~/.aws/credentials',
      '.env.local': 'plain.txt',
      circle: 'circle',
    },
  };

  it.each([
    ['Read(innocent.txt)', 'deny'],
    ['Read(keys/config)', 'deny'],
    ['Edit(dangling)', 'deny'],
    ['Read(.env.local)', 'deny'],
    ['Read(src/out/../.npmrc)', 'deny'],
    ['Read(src/out/a.txt)', 'ask'],
    ['Edit(src/out/a.txt)', 'ask'],
    ['Read(circle)', 'allow'],
  ])('is followed in %s: %s', async (call, verdict) => {
    const setting = { preset: 'edits', allow: ['Edit(src/**)', 'Edit(src/out/**)'] };

    expect(await policySite(layout).verdict(call, setting)).toBe(verdict);
  });

  it('that a default names protects its target', async () => {
    const site = policySite({
      files: { '~/dotfiles/ssh/config': '' },
      links: { '~/.ssh': '~/dotfiles/ssh' },
    });

    expect(await site.verdict('Read(~/dotfiles/ssh/config)', BYPASS)).toBe('deny');
  });
});

describe('the defaults', () => {
  const everything = { ...BYPASS, allow: ['Read', 'Edit'] };

  it.each([
    '.env',
    'packages/api/.env',
    '.env.production',
    '.env.example.local',
    '.ENV',
    '~/other/.env',
    'id_ed25519',
    'certs/server.pem',
    '~/.ssh/known_hosts',
    '~/.aws/credentials',
    '~/.npmrc',
    '~/.gnupg/private-keys-v1.d/a',
    '~/.git-credentials',
    '.git-credentials',
    '~/.config/git/credentials',
    '~/.netrc',
    '~/_netrc',
    '~/.claude/.credentials.json',
    '~/.codex/auth.json',
    '~/.gemini/oauth_creds.json',
    '~/.local/share/opencode/auth.json',
    '~/.copilot/config.json',
    '~/.quipu/settings.json',
    'src/../.env',
  ])('deny reading and writing %s', async (file) => {
    const site = policySite();

    expect(await site.verdict(`Read(${file})`, everything)).toBe('deny');
    expect(await site.verdict(`Edit(${file})`, everything)).toBe('deny');
  });

  it.each([
    '.env.example',
    'api/.env.example',
    'env.ts',
    '.envrc',
    'id_rsa.pub',
    '..dots',
    '.npmrc',
    'auth.json',
  ])('leave %s alone', async (file) => {
    expect(await policySite().verdict(`Read(${file})`)).toBe('allow');
  });

  it.each([
    '.vscode/settings.json',
    '.git/hooks/pre-commit',
    'app.code-workspace',
    '.claude/settings.json',
    '~/.codex/config.toml',
    'opencode.json',
    '.gemini/settings.json',
    '.github/hooks/a.json',
    '.mcp.json',
    'rig/profiles/fast.md',
    'rig/review-loom/a.md',
  ])('ask about every edit of %s', async (file) => {
    const site = policySite();
    const decision = await site.decide(`Edit(${file})`, everything);

    expect(decision).toMatchObject({ verdict: 'ask', proposals: [] });
    expect(decision.rule).toContain('grant power');
    expect(await site.verdict(`Edit(${file})`, { preset: 'strict' })).toBe('deny');
  });

  it.each([
    ['CLAUDE_CONFIG_DIR', '.credentials.json', 'deny'],
    ['CODEX_HOME', 'auth.json', 'deny'],
    ['GEMINI_CLI_HOME', '.gemini/oauth_creds.json', 'deny'],
    ['XDG_DATA_HOME', 'opencode/auth.json', 'deny'],
    ['COPILOT_HOME', 'config.json', 'deny'],
    ['GNUPGHOME', 'private-keys-v1.d/a', 'deny'],
    ['XDG_CONFIG_HOME', 'git/credentials', 'deny'],
    ['CLAUDE_CONFIG_DIR', 'settings.json', 'ask'],
    ['XDG_CONFIG_HOME', 'git/config', 'ask'],
  ])('follow a folder that %s has moved, for %s', async (name, file, verdict) => {
    const site = policySite({ variables: { [name]: '../moved [1]' } });
    const unset = policySite({ variables: { [name]: '' } });

    expect(await site.verdict(`Edit(~/moved [1]/${file})`, everything)).toBe(verdict);
    expect(await unset.verdict(`Read(${file})`, everything)).toBe('allow');
  });

  it('can be removed by name in user settings, and nowhere else', async () => {
    const site = policySite();
    const without = { withoutDefaults: ['env-files'] };

    expect(await site.verdict('Read(.env)', without)).toBe('allow');
    expect(await site.verdict('Read(~/.npmrc)', without)).toBe('deny');
    expect(await site.verdict('Read(.env)', {}, without)).toBe('deny');
  });
});

describe('a call with several files', () => {
  it('gets the verdict of the worst, which it names', async () => {
    const site = policySite();
    const paths = ['a.txt', '.env', '../b.txt'].map(site.at);

    expect(await site.decide({ kind: 'read', paths })).toMatchObject({
      verdict: 'deny',
      subject: 'Read(.env)',
      rule: 'Read(**/.env), default "env-files"',
    });
  });

  it('is denied if one is too long to resolve', async () => {
    const site = policySite();
    const paths = [`${site.folder}${'/a/..'.repeat(50_000)}/a.txt`];

    expect(await site.verdict({ kind: 'read', paths })).toBe('deny');
  });

  it('asks if it names none', async () => {
    expect(await policySite().verdict({ kind: 'read', paths: [] })).toBe('ask');
  });

  it('does not take a folder with a longer name for its own', async () => {
    const site = policySite();
    const paths = [path.join(`${site.folder}-secrets`, 'a.txt')];

    expect(await site.verdict({ kind: 'read', paths })).toBe('ask');
  });
});
