import { existsSync, mkdirSync, readdirSync, symlinkSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { knot, profile, RigShop } from '../support/rig';
import { until } from '../support/room';

function writeEntry(shop: RigShop, id: string, file: string): void {
  const task = { kind: 'Created', loom_id: 'main-loom', knot_id: 'check', strand_path: file };
  shop.write(`rig/events/${id}.json`, JSON.stringify({ id, ...task, queued_at: '' }));
}

function writeAll(shop: RigShop, files: Record<string, string>): void {
  Object.entries(files).forEach(([name, text]) => shop.write(name, text));
}

async function runCycle(files: Record<string, string>): Promise<RigShop> {
  const shop = new RigShop(files);
  shop.site.settings['quipu.rig.loopLimit'] = 2;
  shop.commit();
  await shop.start();
  shop.write('in/ball', 'serve');
  await until(() => shop.messages('cycle').length > 0 && shop.rig.isIdle);
  return shop;
}

test('before consent nothing runs or is written, not even a queue that came with it', async () => {
  const shop = new RigShop({ ...knot('check', 'in', ['say Done.']), ...knot('new', 'new', []) });
  shop.write('in/a.md', 'a');
  writeFileSync(path.join(shop.site.root, 'private.txt'), 'Private');
  writeEntry(shop, '1-aaaa', shop.site.file('in/a.md'));
  writeEntry(shop, '2-aaaa', path.join(shop.site.root, 'private.txt'));
  shop.write('rig/events/3-aaaa.json', '{');
  const listing = () => readdirSync(shop.site.folder, { recursive: true }).sort();
  const before = listing();

  await shop.load();
  await expect(shop.room.run({ type: 'enableRig' })).rejects.toThrow('Look at them again');
  await expect(shop.room.run({ type: 'cancelRuns' })).rejects.toThrow('not enabled');
  await shop.room.close();
  expect(listing()).toEqual(before);
  expect(shop.site.pids).toEqual([]);
  expect(shop.messages('warning')).toEqual([expect.stringContaining('3-aaaa.json')]);

  await shop.start();
  expect(await shop.afterRuns(2)).toMatchObject([{ outcome: 'completed' }, { outcome: 'skipped' }]);
});

test('a new tool needs consent again, to just what was shown', async () => {
  const shop = new RigShop({
    ...knot('check', 'in', ['say Done.']),
    ...profile({ tools: 'read' }),
  });
  await shop.start();
  writeAll(shop, profile({ tools: 'read, edit' }));
  const shown = await until(() => shop.rig.consent);
  expect(shown.tools).toEqual(['Edit', 'Read']);
  shop.write('in/a.md', 'a');
  await shop.expectQueue('check Created in/a.md');

  writeAll(shop, profile({ tools: 'read, edit, bash' }));
  await expect(shop.room.run({ type: 'enableRig', consent: shown.token })).rejects.toThrow();
  expect(shop.site.pids).toEqual([]);
  await shop.room.run({ type: 'enableRig', consent: shop.rig.consent.token });
  expect(await shop.afterRuns(1)).toMatchObject([{ outcome: 'completed' }]);
});

test('so does a folder outside the project, which is shown where it really is', async () => {
  const shop = await new RigShop(knot('check', 'in', [])).startPaused();
  const [beside, linked] = ['beside', 'linked'].map((name) => path.join(shop.site.root, name));
  mkdirSync(linked);
  symlinkSync(linked, shop.site.file('link'), 'junction');
  writeAll(shop, { ...knot('beside', '../beside', []), ...knot('link', 'link', []) });

  await expect
    .poll(() => shop.rig.consent?.folders)
    .toEqual([beside, linked, shop.site.file('in')]);
  expect(existsSync(beside)).toBe(false);
  await shop.room.run({ type: 'enableRig', consent: shop.rig.consent.token });
  shop.write('../beside/a.md', 'a');
  await shop.expectQueue('beside Created ../beside/a.md');
});

test.skipIf(process.platform === 'win32')('a strand that links out is not sent', async () => {
  const shop = await new RigShop(knot('check', 'in', [])).start();
  shop.write('../private.txt', 'Private');
  symlinkSync(shop.site.file('../private.txt'), shop.site.file('in/a.md'));

  expect(await shop.afterRuns(1)).toMatchObject([{ outcome: 'skipped' }]);
  expect(shop.site.pids).toEqual([]);
});

test.each([
  ['tracked', ''],
  ['ignored', 'in/\n'],
])('a knot that triggers itself in a folder that is %s stops at the cap', async (_, ignored) => {
  const steps = ['run echo again >> in/ball', 'say Done.'];
  const shop = await runCycle({ ...knot('echo', 'in', steps), '.gitignore': ignored });

  expect(shop.runs).toHaveLength(2);
  expect(shop.messages('cycle')).toEqual([expect.stringContaining('echo → echo')]);

  shop.write('in/ball', 'The owner begins anew.');
  expect(await shop.afterRuns(4)).toHaveLength(4);
});

test('a cycle that fans out is stopped too, with one message', async () => {
  const name = 'require(`crypto`).randomUUID()';
  const script = `for (const each of [1, 2]) require('fs').writeFileSync('in/' + ${name}, 'x');`;
  const shop = await runCycle({
    ...knot('fan', 'in', ['run node fan.cjs', 'say Done.']),
    'fan.cjs': script,
  });

  expect(shop.runs).toHaveLength(3);
  expect(shop.messages('cycle')).toHaveLength(1);
});

test('the rig’s own files are no strands, and no agent’s edits', async () => {
  const shop = new RigShop(knot('check', '.', ['say Done.']));
  await shop.start();
  const ada = await shop.hire('Ada');
  shop.write(
    '../wait.cjs',
    'setInterval(() => require("fs").existsSync("../go") && process.exit(), 20)',
  );
  const turn = await ada.send('run node ../wait.cjs');
  await until(() => ada.tools.length > 0);
  shop.write('a.md', 'a');
  await shop.afterRuns(1);
  shop.write('../go', '');
  await ada.ending(turn);

  expect(shop.runs).toHaveLength(1);
  const artifacts = (await shop.site.records()).map(({ target }) => target.artifact);
  expect(artifacts.filter((each) => /^file:rig\/(?!main-loom|profiles)/.test(each))).toEqual([]);
});

test.skipIf(process.platform === 'win32')('nothing is written through a link', async () => {
  const shop = new RigShop(knot('check', 'in', ['say Done.']));
  shop.write('../private.txt', 'Private');
  mkdirSync(shop.site.file('rig/tie-offs/main-loom'), { recursive: true });
  const outputs = ['tie-offs/main-loom/.loom-log', 'tie-offs/main-loom/tie-off-check.md'];
  for (const name of [...outputs, '.rig-log', 'state.json']) {
    symlinkSync(shop.site.file('../private.txt'), shop.site.file(`rig/${name}`));
  }
  await shop.start();
  shop.write('in/a.md', 'a');

  const detail = expect.stringContaining('tie-off-check.md is a link');
  expect(await shop.afterRuns(1)).toMatchObject([{ outcome: 'failed', detail }]);
  expect(shop.read('../private.txt')).toBe('Private');
  expect(shop.site.pids).toEqual([]);
});

test('a folder of events that links out of the project is shown', async () => {
  const shop = new RigShop({ ...knot('check', 'in', []), ...knot('hear', 'event:check:Done', []) });
  const beside = path.join(shop.site.root, 'beside');
  mkdirSync(beside);
  symlinkSync(beside, shop.site.file('rig/tie-offs'), 'junction');
  await shop.load();

  expect(shop.rig.consent.folders).toContain(path.join(beside, 'main-loom', 'Done'));
});

test.skipIf(process.platform === 'win32')('a link to no file stops no other knot', async () => {
  const shop = new RigShop(knot('check', 'in', []));
  symlinkSync('self.md', shop.site.file('rig/main-loom/self.md'));
  mkdirSync(shop.site.file('rig/models.yml'));
  await shop.load();

  expect(shop.rig.looms[0].knots).toMatchObject([{ id: 'check' }]);
  expect(shop.rig.problems).toMatchObject([
    { message: expect.stringContaining('models.yml is not a regular file') },
  ]);
});
