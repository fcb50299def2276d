import { describe, expect, it } from 'vitest';
import type { Call } from '../../src/ledger/call';
import { policySite } from './support';

type SearchCall = Extract<Call, { kind: 'search' }>;

const LIKE_RIPGREP = { hidden: false, ignoreFiles: ['.gitignore', '.ignore'] };
const REPOSITORY = { '.git/HEAD': '', 'src/a.ts': '', 'api/.env': 'A=1' };

function search(files: Record<string, string>, call: Partial<SearchCall>, setting?: unknown) {
  const site = policySite({ files });
  const paths = (call.paths ?? ['.']).map(site.at);
  return site.decide({ kind: 'search', pattern: 'A', ...call, paths }, setting);
}

describe('a search by an agent’s own tool', () => {
  it('is denied if it would reach a denied file, with the way to leave that out', async () => {
    expect(await search(REPOSITORY, {})).toMatchObject({
      verdict: 'deny',
      subject: 'Read(api/.env)',
      advice: expect.stringMatching(/would reach \.env\. Search again/),
    });
  });

  it.each<[Partial<SearchCall>, string]>([
    [{ paths: ['src'] }, 'allow'],
    [{ paths: ['src', 'api'] }, 'deny'],
    [{ paths: ['api/.env'], glob: '*.ts' }, 'deny'],
    [{ glob: '*.ts' }, 'allow'],
    [{ glob: '*.{ts,tsx}' }, 'allow'],
    [{ glob: '!.env' }, 'allow'],
    [{ glob: '!(.env)' }, 'deny'],
    [{ glob: '![.]+env' }, 'deny'],
    [{ glob: '*.{c,h}++' }, 'allow'],
    [{ glob: '*.ts .env' }, 'deny'],
    [{ glob: 'api/**' }, 'deny'],
    [{ skips: { hidden: true, ignoreFiles: [] } }, 'allow'],
    [{ skips: { hidden: true, ignoreFiles: [] }, glob: '*' }, 'deny'],
    [{ pattern: undefined, glob: '**/*' }, 'allow'],
    [{ pattern: undefined, glob: 'app/[...slug]/*' }, 'allow'],
    [{ pattern: undefined, glob: '../**' }, 'ask'],
    [{ pattern: undefined, glob: '{src,/etc}/*' }, 'ask'],
    [{ pattern: undefined, glob: '~/.ssh/*' }, 'deny'],
    [{ paths: ['src'], glob: '../api/*' }, 'deny'],
  ])('%j: %s', async (call, verdict) => {
    expect((await search(REPOSITORY, call)).verdict).toBe(verdict);
  });

  it.each([
    [{ '.gitignore': '.env' }, 'allow'],
    [{ '.gitignore': 'dist\r\n.env\r\n' }, 'allow'],
    [{ '.gitignore': 'api/' }, 'allow'],
    [{ 'api/.ignore': '.env' }, 'allow'],
    [{ '.gitignore': '/.env' }, 'deny'],
    [{ '.gitignore': '.env', 'api/.gitignore': '!.env' }, 'deny'],
    [{ '.gitignore': '.env', '.ignore': '!.env' }, 'deny'],
    [{ '.gitignore': '.env', 'api/.git/HEAD': '' }, 'deny'],
  ])('honours the ignore files %j: %s', async (ignores, verdict) => {
    const decision = await search({ ...REPOSITORY, ...ignores }, { skips: LIKE_RIPGREP });

    expect(decision.verdict).toBe(verdict);
  });

  it('does not count on an ignore file that the tool would not read', async () => {
    const outsideGit = { '.env': 'A=1', '.gitignore': '.env' };

    expect((await search(outsideGit, { skips: LIKE_RIPGREP })).verdict).toBe('deny');
    expect((await search({ ...REPOSITORY, '.gitignore': '.env' }, {})).verdict).toBe('deny');
  });

  it('finds a denied file when it starts inside an ignored folder', async () => {
    const files = { ...REPOSITORY, '.gitignore': 'api/' };

    expect((await search(files, { paths: ['api'], skips: LIKE_RIPGREP })).verdict).toBe('deny');
  });

  it('asks if it would reach a file that asks', async () => {
    const decision = await search(REPOSITORY, { paths: ['src'] }, { ask: ['Read(*.ts)'] });

    expect(decision).toMatchObject({ verdict: 'ask', subject: 'Read(src/a.ts)' });
  });
});
