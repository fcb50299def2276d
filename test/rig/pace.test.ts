import { utimesSync } from 'node:fs';
import { expect, onTestFinished, test, vi } from 'vitest';
import { put } from '../support/files';
import { knot, RigShop } from '../support/rig';
import { until } from '../support/room';

const HOUR_MS = 3_600_000;

async function patchesOf(shop: RigShop, wanted: string) {
  const records = await shop.site.records();
  return records.filter(({ verb }) => verb === wanted).map(({ patch }) => patch);
}

test('past its runs for an hour a knot’s strands stay queued, also after a restart', async () => {
  const shop = new RigShop({
    ...knot('check', 'in', ['say Done.']),
    ...knot('other', 'aside', ['say Done.']),
  });
  shop.site.settings['quipu.rig.runsPerHour'] = 1;
  await shop.start();
  shop.write('in/a.md', '1');
  await shop.afterRuns(1);

  shop.write('in/a.md', '2');
  await until(() => shop.rig.queue[0]?.delayedUntil);
  shop.write('aside/b.md', '1');
  expect((await shop.afterRuns(2)).map((run) => run.knot)).toEqual(['check', 'other']);
  expect(shop.messages('warning')).toEqual([expect.stringContaining('check has had 1 run within')]);

  await shop.room.close();
  await shop.load();
  await until(() => shop.rig.isIdle);
  await shop.expectQueue('check Modified in/a.md');
  expect(await patchesOf(shop, 'strand.delayed')).toMatchObject([{ knot: 'check', limit: 1 }]);

  const now = Date.now;
  const clock = vi.spyOn(Date, 'now').mockImplementation(() => now() + HOUR_MS);
  onTestFinished(() => clock.mockRestore());
  expect((await shop.afterRuns(3))[2]).toMatchObject({ knot: 'check', outcome: 'completed' });
});

test('what the owner orders, and all that follows from it, neither waits nor counts', async () => {
  const shop = new RigShop({
    ...knot('price', 'menus', [put('prices/all.txt', 'soup 6\n'), 'say Priced.']),
    ...knot('print', 'prices', ['say Printed.']),
    'menus/lunch.md': 'Soup',
  });
  shop.site.settings['quipu.rig.runsPerHour'] = 1;
  await shop.start();
  shop.write('prices/old.txt', 'tea 2');
  await shop.afterRuns(1);

  const files = [shop.site.file('menus/lunch.md')];
  await shop.room.run({ type: 'runKnot', loom: 'main-loom', knot: 'price', files });
  await shop.afterRuns(3);
  shop.write('menus/dinner.md', 'Stew');

  const runs = await shop.afterRuns(4);
  expect(runs.map((run) => run.knot)).toEqual(['print', 'price', 'print', 'price']);
});

test.each([
  { isUnseen: false, delayed: 0 },
  { isUnseen: true, delayed: 21 },
])(
  'of a burst that is accepted, $delayed wait if unseen: $isUnseen',
  async ({ isUnseen, delayed }) => {
    const shop = new RigShop(knot('check', 'in', ['say Done.']));
    shop.site.settings['quipu.rig.runsPerHour'] = 1;
    await shop.start();
    shop.write('in/first.md', '1');
    await shop.afterRuns(1);
    await shop.room.run({ type: 'pauseRig', isPaused: true });
    await shop.room.close();
    Array.from({ length: 21 }, (_, n) => shop.write(`in/${n}.md`, '1'));
    await shop.load();

    await shop.room.run({ type: 'answerHeld', count: 21, isAccepted: true, isUnseen });

    expect(shop.rig.queueLength).toBe(21);
    expect(shop.rig.queue.filter(({ delayedUntil }) => delayedUntil)).toHaveLength(delayed);
  },
);

test('a strand that no run follows is on record, with the reason', async () => {
  const shop = new RigShop({ ...knot('check', 'in', []), ...knot('twin', 'in', []), 'in/a': '1' });
  const file = shop.site.file('in/a');
  async function expectSkips(...expected: string[]): Promise<void> {
    const skips = async () =>
      (await patchesOf(shop, 'strand.skipped')).map((each) => `${each.knot} ${each.why}`);
    await expect.poll(skips).toEqual(expected);
  }

  await shop.startPaused();
  const older = ['check older', 'twin older'];
  await expectSkips(...older);
  await shop.room.close();

  shop.write('rig/main-loom/twin.md', 'No frontmatter.');
  await shop.load();
  utimesSync(file, new Date(), new Date(Date.now() + 5000));
  await expectSkips(...older, 'check unchanged');

  shop.write('in/a', '2');
  await shop.expectQueue('check Modified in/a');
  await expectSkips(...older, 'check unchanged', 'twin broken');
  expect((await patchesOf(shop, 'strand.skipped')).at(-1)).toMatchObject({ files: [file] });
});
