import { readdirSync, readFileSync, utimesSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { Site } from './site';

const FILES = { a: 'a\n', 'src/b': 'b\n', 'src/deep/c': 'c\n', '.gitignore': '*.log\nhidden/\n' };

describe.each([
  ['in a repository', () => Site.committed(FILES)],
  ['in a plain folder', () => new Site(FILES)],
])('%s', (_, makeSite) => {
  it('hands out each change once, with what the file held before', async () => {
    const { after, take } = await makeSite().watch();
    expect(await take()).toEqual({ files: {} });
    expect((await after('sed -i.log s/a/x/ a && rm src/b && echo n > new')).files).toEqual({
      a: 'a\n',
      'src/b': 'b\n',
      new: '(absent)',
    });
    expect(await take()).toEqual({ files: {} });
    expect((await after('echo y > a && echo b > src/b && rm new')).files).toEqual({
      a: 'x\n',
      'src/b': '(absent)',
      new: 'n\n',
    });
  });

  it('reports all the files of a folder that is moved, and goes on watching it', async () => {
    const { after } = await makeSite().watch();
    expect((await after('mv src lib')).files).toEqual({
      'src/b': 'b\n',
      'src/deep/c': 'c\n',
      'lib/b': '(absent)',
      'lib/deep/c': '(absent)',
    });
    expect((await after('echo x > lib/deep/c')).files).toEqual({ 'lib/deep/c': 'c\n' });
  });

  it('follows a folder that is removed and made again', async () => {
    const { after } = await makeSite().watch();
    expect((await after('rm -r src && mkdir -p src/deep && echo d > src/deep/d')).files).toEqual({
      'src/b': 'b\n',
      'src/deep/c': 'c\n',
      'src/deep/d': '(absent)',
    });
    expect((await after('echo x > src/deep/d')).files).toEqual({ 'src/deep/d': 'd\n' });
  });

  it('follows a file that becomes a folder, and the reverse', async () => {
    const { after } = await makeSite().watch();
    const swap = 'rm -r a src/deep && mkdir a && touch a/in src/deep';
    expect((await after(swap)).files).toEqual({
      a: 'a\n',
      'a/in': '(absent)',
      'src/deep': '(absent)',
      'src/deep/c': 'c\n',
    });
  });

  it('says nothing of ignored, denied or passing files, or of a touched folder', async () => {
    const { after } = await makeSite().watch();
    const noise = `mkdir hidden dist node_modules && touch hidden/a dist/a node_modules/a a.log .env
      touch src brief && rm brief`;
    expect(await after(noise)).toEqual({ files: {} });
  });

  it('takes in what is no longer ignored, without calling it new', async () => {
    const site = makeSite();
    site.write({ 'hidden/h': 'h\n', 'a.log': 'log\n' });
    const { after } = await site.watch();
    expect(Object.keys((await after(': > .gitignore')).files)).toEqual(['.gitignore']);
    expect((await after('echo x > hidden/h && echo x > a.log')).files).toEqual({
      'hidden/h': 'h\n',
      'a.log': '(unknown)',
    });
  });
});

it('takes in a build folder once git has files there', async () => {
  const site = Site.committed(FILES);
  const { after } = await site.watch();
  await after('mkdir build && echo s > build/s');
  await after('git add build');
  expect((await after('echo x > build/s')).files).toEqual({ 'build/s': 's\n' });
});

it('reports the files of a build folder that is made and committed at once', async () => {
  const { after } = await Site.committed(FILES).watch();
  const { files } = await after('mkdir build && echo s > build/s && git add build');
  expect(files).toEqual({ 'build/s': '(absent)' });
});

it('announces a change', async () => {
  const site = new Site(FILES);
  const { checkout, take } = await site.watch();
  const announced = new Promise<void>((resolve) => checkout.onDidChange(resolve));
  site.write({ 'src/deep/c': 'x' });
  await announced;
  expect((await take()).files).toEqual({ 'src/deep/c': 'c\n' });
});

it('goes on when the folder itself is replaced', async () => {
  const site = new Site({ a: 'a\n' });
  const { after } = await site.watch();
  const replace = `cd / && rm -r ${site.folder} && mkdir ${site.folder}`;
  expect((await after(replace)).files).toEqual({ a: 'a\n' });
  expect((await after('touch b')).files).toEqual({ b: '(absent)' });
});

it('goes on when its scratch folder is removed', async () => {
  const { after } = await new Site(FILES).watch();
  expect((await after('rm -r ~/scratch && echo x > a')).files).toMatchObject({ a: 'a\n' });
  expect((await after('echo y > a')).files).toMatchObject({ a: 'x\n' });
});

it.runIf(process.platform === 'linux')('loses nothing when the event queue overflows', async () => {
  const site = new Site({ ...FILES, '0.log': '', '1.log': '' });
  const { after } = await site.watch();
  const length = Number(readFileSync('/proc/sys/fs/inotify/max_queued_events', 'utf8'));
  // Two files in turn, since Linux joins equal events.
  for (let count = 0; count <= length; count++) {
    utimesSync(site.path(`${count % 2}.log`), count, count);
  }
  expect((await after('echo x > a && rm src/b && touch src/deep/new')).files).toMatchObject({
    a: 'a\n',
    'src/b': 'b\n',
    'src/deep/new': '(absent)',
  });
});

it.each([
  [{ folders: 2, files: 100, walkMs: 60_000 }, 'it has more than 2 folders'],
  [{ folders: 100, files: 3, walkMs: 60_000 }, 'it has more than 3 files'],
])('gives up on a folder that is too large, and says so', async (bounds, reason) => {
  const site = new Site(FILES);
  const checkout = site.open({}, bounds);
  await checkout.watch();
  site.write({ a: 'x' });
  expect(checkout.trouble).toContain(reason);
  expect(await checkout.takeChanges()).toEqual({ files: [] });
  expect(await checkout.tracks(site.path('a'))).toBe(true);
});

it('leaves nothing behind when it is closed, even while it starts', async () => {
  const site = Site.committed(FILES);
  const checkout = site.open();
  void checkout.watch();
  await checkout.close();
  site.write({ a: 'x' });
  expect(await checkout.takeChanges()).toEqual({ files: [] });
  expect(checkout.trouble).toBeUndefined();
  expect(readdirSync(site.home, { recursive: true })).not.toContainEqual(
    expect.stringContaining(`scratch${path.sep}`),
  );
});
