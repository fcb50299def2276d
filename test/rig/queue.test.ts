import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { knot, RigShop } from '../support/rig';
import { until, viewOf } from '../support/room';

/** Its first run is under way, and waits for the file `go`. */
async function busyShop(): Promise<RigShop> {
  const shop = new RigShop(knot('check', 'in', ['until go', 'say Done.']));
  await shop.start();
  shop.write('in/a.md', 'a');
  shop.write('in/b.md', 'b');
  await until(() => shop.site.prompts.length === 1 && shop.rig.queueLength === 2);
  return shop;
}

function outcomesOf(shop: RigShop): string[] {
  return shop.runs.map(({ outcome }) => outcome);
}

test('a later change replaces an equal entry and goes to the back', async () => {
  const shop = new RigShop({ ...knot('check', 'in', ['say Done.']), 'in/a': '1', 'in/b': '1' });
  await shop.startPaused();
  shop.write('in/a', '2');
  shop.write('in/b', '2');
  await shop.expectQueue('check Modified in/a', 'check Modified in/b');
  shop.write('in/a', '3');
  await shop.expectQueue('check Modified in/b', 'check Modified in/a');
  expect(readdirSync(shop.site.file('rig/events'))).toHaveLength(2);
  expect(shop.site.prompts).toEqual([]);

  await shop.pause(false);
  expect(await shop.afterRuns(2)).toHaveLength(2);
  expect(readdirSync(shop.site.file('rig/events'))).toEqual([]);
});

test('a strand that changes during its run is run again, and a pause lets a run end', async () => {
  const shop = await busyShop();
  shop.write('in/a.md', 'again');
  await until(() => shop.rig.queueLength === 3);
  await shop.pause(true);
  shop.write('go', '');
  await shop.expectQueue('check Created in/b.md', 'check Modified in/a.md');
  expect(outcomesOf(shop)).toEqual(['completed']);
});

test('a cancelled run writes no tie-off, and can be retried', async () => {
  const shop = await busyShop();
  const [first, second] = shop.rig.queue;
  await shop.room.run({ type: 'cancelRuns', ids: [second.id] });
  await shop.expectQueue('check Created in/a.md');
  await shop.room.run({ type: 'cancelRuns', ids: [first.id] });
  await shop.afterRuns(1);
  expect(() => shop.tieOff('check')).toThrow('ENOENT');

  shop.write('go', '');
  await shop.room.run({ type: 'retryRun', id: first.id });
  await shop.afterRuns(2);
  expect(outcomesOf(shop)).toEqual(['cancelled', 'completed']);
  await expect(shop.room.run({ type: 'retryRun', id: 'x' })).rejects.toThrow('no run "x"');
});

test('Stop in a run’s conversation cancels that run, and the queue goes on', async () => {
  const shop = await busyShop();
  await (await shop.running()).stop();
  await until(() => shop.site.prompts.length === 2);
  shop.write('go', '');
  await shop.afterRuns(2);
  expect(outcomesOf(shop)).toEqual(['cancelled', 'completed']);
});

test('disabling mid-run loses nothing', async () => {
  const shop = await busyShop();
  await shop.room.run({ type: 'disableRig' });
  expect(shop.rig).toMatchObject({ isEnabled: false, queueLength: 2 });
  shop.write('go', '');
  await shop.room.run({ type: 'enableRig', consent: shop.rig.consent.token });
  await shop.afterRuns(2);
  expect(outcomesOf(shop)).toEqual(['completed', 'completed']);
});

test('closing mid-run loses nothing, and leaves no request open', async () => {
  const shop = new RigShop(knot('check', 'in', ['run echo hi', 'say Done.']));
  shop.site.settings['quipu.permissions'] = { preset: 'ask', ask: ['Bash(echo *)'] };
  await shop.start();
  shop.write('in/a.md', 'a');
  const chat = await shop.running();
  await chat.request();
  await shop.room.close();
  expect(JSON.parse(shop.read('rig/state.json')).looms[0].knots[0].status).toBe('idle');

  shop.site.settings['quipu.permissions'] = { preset: 'bypass' };
  await shop.load();
  await shop.afterRuns(1);
  expect(outcomesOf(shop)).toEqual(['completed']);
  expect(viewOf(shop.room).approvals).toEqual([]);
});

test('Run Now takes only strands of the knot', async () => {
  const shop = new RigShop({ ...knot('check', 'in', []), 'in/a.md': 'a', 'b.md': 'b' });
  await shop.startPaused();
  const named = { loom: 'main-loom', knot: 'check' };
  const { files } = await shop.room.run({ type: 'listStrands', ...named });
  await shop.room.run({ type: 'runKnot', ...named, files });
  await expect(
    shop.room.run({ type: 'runKnot', ...named, files: [shop.site.file('b.md')] }),
  ).rejects.toThrow('is no strand of check');
  await shop.expectQueue('check Modified in/a.md');
});

test('the rig is never idle before a chain that began while it was closed has ended', async () => {
  const shop = new RigShop({
    ...knot('first', 'a', ['write b/x.md x', 'say One.']),
    ...knot('second', 'b', ['run echo y > c/y.md', 'say Two.']),
    ...knot('third', 'c', ['say Three.']),
    '.gitignore': 'c/\n',
  });
  shop.commit();
  await shop.start();
  await shop.room.close();
  shop.write('a/w.md', 'w');

  const room = await shop.site.open();
  const runsWhenIdle = new Set<number>();
  room.watchRoom(({ rig }) => rig?.active?.isIdle && runsWhenIdle.add(rig.active.runs.length));
  await room.run({ type: 'loadRig' });
  await until(() => runsWhenIdle.size > 0);
  expect([...runsWhenIdle]).toEqual([3]);
});

test('a change waits for a broken knot, while another of its folder runs', async () => {
  const [sound, mended] = [knot('sound', 'in', ['say Done.']), knot('mended', 'in', ['say Done.'])];
  const shop = await new RigShop({ ...sound, ...mended }).start();
  shop.write('rig/main-loom/mended.md', 'No frontmatter.');
  await until(() => shop.rig.problems.length > 0);
  shop.write('in/a.md', 'a');
  expect(await shop.afterRuns(1)).toMatchObject([{ knot: 'sound' }]);

  shop.write('rig/main-loom/mended.md', mended['rig/main-loom/mended.md']);
  expect(await shop.afterRuns(2)).toMatchObject([{ knot: 'sound' }, { knot: 'mended' }]);
});
