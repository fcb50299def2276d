import { expect, test } from 'vitest';
import { put } from '../support/files';
import { knot, RigShop } from '../support/rig';

test('a saved strand gives a run, a tie-off and a commit of just its work', async () => {
  const shop = new RigShop({
    ...knot('check', 'menus', [put('prices.txt', 'soup 6\n'), 'say Prices agree.']),
    'menus/old.md': 'Older than the knot.',
  });
  shop.commit();
  await shop.start();
  shop.write('menus/lunch.md', 'Soup');

  const strand = shop.site.file('menus/lunch.md');
  expect(await shop.afterRuns(1)).toMatchObject([{ outcome: 'completed', file: strand }]);
  expect(shop.tieOff('check').replace(/\d{4}-\d\d-\d\dT[\d:]{8}[+-]\d\d:\d\d/, 'NOW')).toBe(
    `## check triggered by Created ${strand}\nTimestamp: NOW\n---\nPrices agree.`,
  );
  expect(shop.sh('git show --name-only --format=%B')).toBe(
    'knot: check — processed lunch.md (Created)\n\nPrices agree.\n\n\n' +
      'prices.txt\nrig/tie-offs/main-loom/tie-off-check.md\n',
  );
  expect(shop.log().map(([name]) => name)).toEqual([
    'LoomStarted',
    'KnotRegistered',
    'KnotProcessing',
    'KnotCompleted',
    'StrandProcessed',
  ]);
});

test('two knots that trigger each other stop at the cap', async () => {
  const shop = new RigShop({
    ...knot('ping', 'a', ['run date +%N >> b/ball', 'say Ping.']),
    ...knot('pong', 'b', ['run date +%N >> a/ball', 'say Pong.']),
  });
  shop.site.settings['quipu.rig.loopLimit'] = 2;
  await shop.start();
  shop.write('a/ball', 'serve');

  expect((await shop.afterRuns(4)).map(({ knot }) => knot)).toEqual([
    'ping',
    'pong',
    'ping',
    'pong',
  ]);
  const [cycle] = shop.news.filter((news) => news.type === 'cycle');
  expect(cycle.message).toContain('ping → pong → ping');
});

test('an event in a reply runs the knot that waits for it', async () => {
  const block = '```markdown\\n---\\nevent: Changed\\ndescription: Soup: 6\\n---\\n```';
  const shop = new RigShop({
    'rig/profiles/plain.md': `---\nname: plain\n---\nsay ${block}\nend end_turn`,
    ...knot('check', 'menus', []),
    ...knot('print', 'event:check:Changed', []),
  });
  await shop.start();
  shop.write('menus/lunch.md', 'Soup');

  expect((await shop.afterRuns(2)).map(({ knot }) => knot)).toEqual(['check', 'print']);
  expect(shop.tieOff('print')).toContain(
    `event: Changed\nsource: check\noriginal_strand: ${shop.site.file('menus/lunch.md')}\n---\n`,
  );
});
