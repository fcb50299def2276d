import { readdirSync } from 'node:fs';
import { expect, it, onTestFinished, vi } from 'vitest';
import type { Checkout } from '../../../src/room/files/checkout/contract';
import { Site } from './site';

async function trackedAmong(names: string[], site: Site, checkout: Checkout): Promise<string[]> {
  const verdicts = await Promise.all(names.map((name) => checkout.tracks(site.path(name))));
  return names.filter((_, index) => verdicts[index]);
}

it('ignores just what git ignores', async () => {
  const site = Site.committed({
    '.gitignore': '*.log\n/top\ngenerated/\n!wanted/\n',
    'sub/.gitignore': '!keep.log\nlocal\n',
    'committed.log': '',
    'generated/committed': '',
  });
  site.run(`printf 'private\\nwanted/\\n' >> .git/info/exclude && echo '*.mine' > ~/ignored
    git config --global core.excludesFile '~/ignored'`);
  const names = [
    ...['a', 'a.log', 'top', 'sub/top', 'sub/keep.log', 'sub/local', 'local', 'private', 'x.mine'],
    ...['committed.log', 'generated/committed', 'generated/new', 'wanted/a', 'sub/generated'],
  ];
  const ignored = site.run(`git check-ignore ${names.join(' ')}`).split('\n');

  expect(ignored).toHaveLength(6);
  expect(await trackedAmong(names, site, site.open())).toEqual(
    names.filter((name) => !ignored.includes(name)),
  );
});

it('leaves out dependencies, build output, passing files and its own folders', async () => {
  const site = Site.committed({ 'node_modules/a/index.js': '', 'build/script.sh': '' });
  const checkout = site.open({
    scratch: site.path('scratch'),
    env: { ...site.env, QUIPU_HOME: site.path('home') },
  });
  const tracked = ['build/script.sh', 'build/new.sh', 'src/out', '.github/ci.yml'];
  const others = [
    ...['.git/config', 'node_modules/a/index.js', 'src/__pycache__/a.pyc', 'dist/a.js'],
    ...['.a.swp', 'a~', '.a.1.quipu-tmp', 'scratch/a', 'home/key', '../beside'],
  ];
  expect(await trackedAmong([...tracked, ...others], site, checkout)).toEqual(tracked);
});

it('follows a .gitignore as it changes, also without a repository', async () => {
  const site = new Site({ '.gitignore': 'a\n' });
  const checkout = site.open();
  expect(await trackedAmong(['a', 'bb'], site, checkout)).toEqual(['bb']);
  site.write({ '.gitignore': 'bb\n' });
  expect(await trackedAmong(['a', 'bb'], site, checkout)).toEqual(['a']);
});

it('keeps a committed file that comes to be ignored, until git lets go of it', async () => {
  const site = Site.committed({ '.gitignore': 'x\n', a: '' });
  const checkout = site.open();
  expect(await trackedAmong(['a', 'x'], site, checkout)).toEqual(['a']);
  site.run('echo a >> .gitignore');
  expect(await trackedAmong(['a', 'x'], site, checkout)).toEqual(['a']);
  site.run('git rm -q --cached a');
  expect(await trackedAmong(['a', 'x'], site, checkout)).toEqual([]);
});

it('sees new rules whose file is dated before it last asked git', async () => {
  const site = Site.committed({ '.gitignore': 'x\n', a: '' });
  const checkout = site.open();
  vi.setSystemTime(Date.now() + 1000);
  onTestFinished(() => void vi.useRealTimers());
  expect(await trackedAmong(['a', 'x'], site, checkout)).toEqual(['a']);

  site.run('echo a >> .gitignore');

  expect(await trackedAmong(['a', 'x'], site, checkout)).toEqual(['a']);
});

it('obeys a repository around the folder, unless that ignores all of it', async () => {
  const site = Site.committed({ '.gitignore': '*.log\nplay\n', 'app/a': '' });
  site.write({ 'play/a': '' });
  const inApp = site.open({ folder: site.path('app') });
  const inPlay = site.open({ folder: site.path('play') });
  expect(await trackedAmong(['app/a', 'app/a.log'], site, inApp)).toEqual(['app/a']);
  expect(await trackedAmong(['play/a'], site, inPlay)).toEqual(['play/a']);
});

it('does not apply the outer rules inside a nested repository', async () => {
  const site = Site.committed({ '.gitignore': '*.log\n' });
  site.run('git init -q inner');
  expect(await trackedAmong(['a.log', 'inner/a.log'], site, site.open())).toEqual(['inner/a.log']);
});

it('writes nothing before it watches', async () => {
  const site = new Site({ a: '' });
  const checkout = site.open();
  await checkout.tracks(site.path('a'));
  expect(await checkout.takeChanges()).toEqual({ files: [] });
  expect(readdirSync(site.home)).toEqual([]);
});
