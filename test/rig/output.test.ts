import { expect, test } from 'vitest';
import { knot, profile, RigShop } from '../support/rig';
import { until } from '../support/room';

const TIME = /\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d[+-]\d\d:\d\d/;
const now = expect.stringMatching(TIME);

function stateOf(shop: RigShop) {
  return JSON.parse(shop.read('rig/state.json'));
}

test('state.json and the queue’s files have Knot’s fields, and the state stays fresh', async () => {
  const shop = new RigShop({
    ...knot('check', 'in', ['say Done.']),
    ...knot('rest', 'other', []),
    ...profile({ provider: 'acme', model: 'small', timeout: 60 }),
  });
  await shop.start();
  shop.write('in/a.md', 'a');
  await shop.afterRuns(1);
  await shop.pause(true);
  shop.write('in/a.md', 'b');

  const strand = shop.site.file('in/a.md');
  const entry = { strand_path: strand, loom_id: 'main-loom', knot_id: 'check', queued_at: now };
  const check = {
    id: 'check',
    status: 'completed',
    last_strand_path: strand,
    last_tie_off_path: shop.site.file('rig/tie-offs/main-loom/tie-off-check.md'),
    last_event_at: now,
  };
  await expect
    .poll(() => stateOf(shop))
    .toEqual({
      rig_path: shop.site.file('rig'),
      looms: [{ id: 'main-loom', knots: [check, { id: 'rest', status: 'idle' }] }],
      profiles: [{ name: 'plain', provider: 'acme', model: 'small', timeout: 60 }],
      strand_queue: [{ ...entry, event_type: 'modified' }],
      updated_at: now,
    });
  const [{ id }] = shop.rig.queue;
  expect(id).toMatch(/^\d{13}-[0-9a-f]{4}$/);
  expect(JSON.parse(shop.read(`rig/events/${id}.json`))).toEqual({
    id,
    kind: 'Modified',
    ...entry,
  });

  const { updated_at: first } = stateOf(shop);
  await until(() => stateOf(shop).updated_at !== first);
});

test('the logs and the tie-off tell of a success and a failure', async () => {
  const shop = await new RigShop(knot('check', 'in', ['say Fine.'])).start();
  shop.write('in/a.md', 'a');
  await shop.afterRuns(1);
  Object.entries(knot('check', 'in', [], { 'agent-profile-ref': 'chef' })).forEach(([name, text]) =>
    shop.write(name, text),
  );
  await until(() => shop.rig.problems.length > 0);
  shop.write('in/a.md', 'b');
  await shop.afterRuns(2);
  await shop.room.close();

  const error = "agent profile 'chef' not found";
  const file = shop.site.file('in/a.md');
  const loom = { loom_id: 'main-loom', timestamp: now };
  const strand = { ...loom, knot_id: 'check', strand_path: file };
  const tieOff = shop.site.file('rig/tie-offs/main-loom/tie-off-check.md');
  const message = expect.stringContaining('"chef"');
  expect(shop.log()).toEqual([
    ['LoomStarted', loom],
    ['KnotRegistered', { ...loom, knot_id: 'check' }],
    ['DirectoryCreated', { ...loom, knot_id: 'check', directory: shop.site.file('in') }],
    ['KnotProcessing', strand],
    ['KnotCompleted', { ...strand, tie_off_path: tieOff }],
    ['StrandProcessed', { ...loom, strand_path: file, error: null }],
    ['KnotParseWarning', { ...loom, knot_file_name: 'check.md', message }],
    ['KnotProcessing', strand],
    ['KnotFailed', { ...strand, error }],
    ['StrandProcessed', { ...loom, strand_path: file, error }],
    ['LoomStopped', loom],
  ]);
  const idle = ['QueueIdle', { timestamp: now }];
  expect(shop.log('rig/.rig-log')).toEqual([idle, idle]);
  expect(stateOf(shop).looms[0].knots).toMatchObject([{ status: 'failed', last_error: error }]);
  expect(shop.tieOff('check').replaceAll(new RegExp(TIME, 'g'), 'NOW').split('\n---\n')).toEqual([
    `## check triggered by Created ${file}\nTimestamp: NOW`,
    expect.stringMatching(/Fine\.$/),
    `## check triggered by Modified ${file}\nTimestamp: NOW`,
    `Processing failed: ${error}`,
  ]);
});

test('an agent that is not installed is named as Knot names it', async () => {
  const shop = new RigShop(knot('check', 'in', []));
  shop.site.settings['quipu.agentServers'] = { scripted: { command: shop.site.file('nothing') } };
  await shop.start();
  shop.write('in/a.md', 'a');
  await shop.afterRuns(1);

  expect(shop.tieOff('check')).toContain('Processing failed: command not found: ');
});

test('a run is a conversation, caused by its strand’s event', async () => {
  const shop = await new RigShop(knot('check', 'in', ['say Done.'])).start();
  shop.write('in/a.md', 'a');
  const [{ scope }] = await shop.afterRuns(1);

  const records = await shop.site.records();
  const opened = records.find(({ target }) => target.artifact === `scope:${scope}`);
  expect(records.filter(({ hash }) => opened.caused_by.includes(hash))).toContainEqual(
    expect.objectContaining({ verb: 'strand.queued' }),
  );
});
