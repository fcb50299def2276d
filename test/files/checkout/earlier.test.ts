import { existsSync, utimesSync } from 'node:fs';
import { expect, it } from 'vitest';
import { Site } from './site';

/** More than the memory holds. */
const MANY = Object.fromEntries(Array.from({ length: 2100 }, (_, n) => [`many/${n}`, `${n}\n`]));

it('has the bytes of any number of committed files, also after a commit', async () => {
  const { after } = await Site.committed(MANY).watch();
  const fill = (text: string): string => `for f in many/*; do echo ${text} > $f; done`;
  expect((await after(`${fill('x')} && git commit -qam x`)).files).toEqual(MANY);
  const { files } = await after(fill('y'));
  expect(Object.values(files)).toEqual(Object.keys(MANY).map(() => 'x\n'));
});

it('keeps the latest changed files where git cannot help, and admits to the rest', async () => {
  const site = new Site({ ...MANY, old: 'old\n', recent: 'recent\n' });
  utimesSync(site.path('old'), 1, 1);
  const { after } = await site.watch();
  expect((await after('rm old recent')).files).toEqual({ old: '(unknown)', recent: 'recent\n' });
});

it('has what was on disk for staged, modified, untracked and oddly named files', async () => {
  const site = Site.committed({
    staged: '1',
    modified: '1',
    unseen: '1',
    'é "x"\n': '1',
    empty: '',
  });
  site.run('git update-index --assume-unchanged unseen');
  site.write({ staged: '2', modified: '2', unseen: '2', untracked: '2' });
  site.run('git add staged');
  const { after } = await site.watch();
  expect((await after('rm ./*')).files).toEqual({
    ...{ staged: '2', modified: '2', unseen: '2', untracked: '2' },
    ...{ 'é "x"\n': '1', empty: '' },
  });
});

it('has the line endings that were on disk, or nothing', async () => {
  const files = { lf: 'a\nb\n', crlf: 'a\r\nb\r\n', mixed: 'a\r\nb\n' };
  const site = Site.committed({ ...files, '.gitattributes': '* text=auto\n' });
  const { after } = await site.watch();
  expect((await after('rm lf crlf mixed')).files).toEqual({ ...files, mixed: '(unknown)' });
});

it('has modes and links', async () => {
  const site = Site.committed({ script: 's', secret: 's' });
  site.run('chmod 755 script && chmod 600 secret && ln -s script link && git add -A');
  const { checkout } = await site.watch();
  site.run('chmod 644 script && echo x > secret && ln -sf secret link');
  const { files } = await checkout.takeChanges();
  expect(Object.fromEntries(files.map(({ file, earlier }) => [file, earlier]))).toMatchObject({
    [site.path('script')]: { mode: 0o755 },
    [site.path('secret')]: { mode: 0o600 },
    [site.path('link')]: { type: 'link', target: 'script' },
  });
});

it('asks a nested repository, and one around the folder', async () => {
  const site = Site.committed({ a: '' });
  // Too large for the memory, so only git can have them.
  const large = 'x'.repeat(3_000_000);
  site.write({ 'many/large': large, 'many/inner/large': `${large}y` });
  site.run(
    'git add many/large && cd many/inner && git init -q --object-format=sha256 && git add .',
  );
  const { after } = await site.watch({ folder: site.path('many') });
  const { files } = await after('rm many/large many/inner/large');
  expect(files['many/large']).toHaveLength(large.length);
  expect(files['many/inner/large']).toHaveLength(large.length + 1);
});

it('works in a repository that git cannot read', async () => {
  const site = Site.committed({ a: 'a\n', '.gitignore': '*.log\n' });
  site.write({ '.git/config': '[broken' });
  const { checkout, after } = await site.watch();
  expect(await after('echo x > a && touch a.log')).toEqual({ files: { a: 'a\n' } });
  expect(checkout.trouble).toBeUndefined();
});

it('sees no switch in the first commit of a new repository', async () => {
  const { after } = await new Site({ a: 'a\n' }).watch();
  expect(await after('git init -q -b main')).toEqual({ files: {} });
  expect(await after('git add a && git commit -qm a')).toEqual({ files: {} });
  expect((await after('git checkout -qb next')).switched).toMatchObject({ to: 'next' });
});

it("leaves .git as it was, and runs none of the repository's programs", async () => {
  const site = Site.committed({ a: 'abc\n', b: 'b\n', '.gitattributes': 'a filter=x=y\n' });
  site.run(`git config filter.x=y.clean 'touch ~/ran; tr a-z n-za-m'
    git config filter.x=y.smudge 'touch ~/ran; tr a-z n-za-m' && git config filter.x=y.required true
    git add --renormalize a && git commit -qm filtered
    git config core.fsmonitor 'touch ~/ran' && touch -t 202001010000 a b && rm ~/ran`);
  const listGit = (): string => site.run('ls -lRi .git; find .git -type f -exec cksum {} +');
  const before = listGit();

  const { checkout, after } = await site.watch();
  await checkout.tracks(site.path('dist/a'));
  expect((await after('echo x > a && echo x > b')).files).toEqual({ a: 'abc\n', b: 'b\n' });
  await checkout.close();

  expect(listGit()).toBe(before);
  expect(existsSync(`${site.home}/ran`)).toBe(false);
});
