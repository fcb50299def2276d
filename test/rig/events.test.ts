import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { parseEvents } from '../../src/knot/run/events';
import { knot, markdown, RigShop } from '../support/rig';

function block(event: string, prose = ''): string {
  return `\`\`\`markdown\n---\nevent: ${event}\ndescription: Soup: 6\n---\n${prose}\n\`\`\`\n`;
}

/** The agent replies before it comes to the instructions, whose example it would repeat. */
function shopSaying(reply: string, source: string): RigShop {
  const steps = `say ${reply.replaceAll('\n', '\\n')}\nend end_turn`;
  return new RigShop({
    'rig/profiles/loud.md': markdown({ name: 'loud' }, steps),
    ...knot('check', 'in', [], { 'agent-profile-ref': 'loud' }),
    'rig/shop-loom/print.md': markdown(
      {
        name: 'print',
        'agent-profile-ref': 'plain',
        'strand-dir': `"event:${source}:Changed"`,
        'event-description': 'A price has changed.',
      },
      'say Printed.\nend end_turn',
    ),
  });
}

test('two events of a loom in one second are two files and two runs', async () => {
  const shop = shopSaying(block('Changed', 'First.') + block('Changed', 'Second.'), 'main-loom');
  await shop.start();
  shop.write('in/a.md', 'a');

  const runs = await shop.afterRuns(3);
  expect(runs.map(({ knot }) => knot)).toEqual(['check', 'print', 'print']);
  const folder = 'rig/tie-offs/shop-loom/Changed';
  const texts = readdirSync(shop.site.file(folder)).map((name) => shop.read(`${folder}/${name}`));
  expect(texts.map((text) => text.replace(/(?<=timestamp: ).*/, 'NOW')).sort()).toEqual(
    ['First.', 'Second.'].map(
      (prose) =>
        '---\nevent-id: Changed\ntarget-knot: check\ntimestamp: NOW\ndescription: Soup: 6\n---\n\n' +
        `## Event: Changed from check\n\n${prose}\n`,
    ),
  );
  const dispatch = ['Changed', 'print', 'shop-loom'];
  expect(shop.log().slice(4, 6)).toMatchObject([
    ['EventsDispatched', { knot_id: 'check', dispatches: [dispatch, dispatch] }],
    ['KnotCompleted', {}],
  ]);
});

test('a producer is told who waits, and what it has sent that is still queued', async () => {
  const shop = await shopSaying(block('Changed'), 'check').start();
  shop.write('in/a.md', 'a');
  shop.write('in/b.md', 'b');
  const runs = await shop.afterRuns(4);

  const [first, second] = shop.site.prompts.map(({ blocks }) => blocks[0]);
  expect(first.match(/^## .*/gm)).toEqual(['## Agent Events']);
  expect(first).toContain('- `Changed`: A price has changed.');
  expect(second.match(/^## .*/gm)).toEqual(['## Pending Events', '## Agent Events']);
  expect(second).toContain(`- Changed, for print: ${runs[2].file}`);
});

test('a reply without a block is asked for one, once, in the same session', async () => {
  const shop = await shopSaying('The price has Changed.', 'check').start();
  shop.write('in/a.md', 'a');

  expect(await shop.afterRuns(1)).toMatchObject([{ outcome: 'completed' }]);
  const [first, second, ...more] = shop.site.prompts;
  expect([second.sessionId, more]).toEqual([first.sessionId, []]);
  expect(second.blocks[0]).toMatch(/^Your reply had no event block/);
  expect(shop.log().at(-1)).toMatchObject(['KnotEventsMissing', { expected_events: ['Changed'] }]);
});

test('None sends nothing, and a mistyped event is warned of', async () => {
  const shop = await shopSaying(block('None') + block('Chnged'), 'check').start();
  shop.write('in/a.md', 'a');

  expect(await shop.afterRuns(1)).toHaveLength(1);
  expect(shop.site.prompts).toHaveLength(1);
  expect(shop.messages('warning')).toEqual([expect.stringContaining('"Chnged"')]);
});

test('a block counts without its last fence, and with a value of several lines', () => {
  const reply =
    '```markdown\r\n---\r\nevent: "A"\r\ndescription: >\r\n  one\r\n  two\r\n---\r\nText';
  expect(parseEvents(reply)).toMatchObject([
    { id: 'A', fields: { description: 'one two' }, prose: 'Text' },
  ]);
  expect(parseEvents(block('A\noccurred: false'))).toMatchObject([{ id: 'None' }]);
});

test('a reply with more than 500 events fails its run, and sends none', async () => {
  expect(parseEvents(block('Changed').repeat(500))).toHaveLength(500);
  const shop = await shopSaying(block('Changed').repeat(501), 'check').start();
  shop.write('in/a.md', 'a');

  expect(await shop.afterRuns(1)).toMatchObject([{ knot: 'check', outcome: 'failed' }]);
  expect(shop.read('rig/tie-offs/main-loom/tie-off-check.md')).toMatch(
    /event: Changed[^]*Processing failed: the reply has 501 events, past the limit of 500/,
  );
});
