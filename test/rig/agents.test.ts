import { existsSync, rmSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { knot, markdown, profile, RigShop } from '../support/rig';
import { until, viewOf } from '../support/room';
import { scriptedServer } from '../support/scripted-agent';

/** The strand `in/a.md` has just been saved. */
async function begin(steps: string[], keys = {}, permissions = {}): Promise<RigShop> {
  const shop = new RigShop({ ...knot('check', 'in', steps), ...profile(keys) });
  const { settings, agentState } = shop.site;
  settings['quipu.agentServers'] = { scripted: scriptedServer(agentState, '--controls') };
  settings['quipu.permissions'] = { preset: 'bypass', ...permissions };
  await shop.start();
  shop.write('in/a.md', 'Soup');
  return shop;
}

function promptsOf({ site }: RigShop): string[] {
  return site.prompts.map(({ blocks }) => blocks[0]);
}

function written(shop: RigShop, ...names: string[]): string[] {
  return names.filter((name) => existsSync(shop.site.file(name)));
}

test('the prompt is the profile as it is now, the knot and the trigger', async () => {
  const shop = await begin(['say Fine.\\n## A heading']);
  const strand = shop.site.file('in/a.md');
  await shop.afterRuns(1);
  const body = 'say Fine.\\n## A heading\nend end_turn';
  expect(promptsOf(shop)).toEqual([
    `think You are careful.\n\n${body}\n\n**check** triggered by **Created** on **${strand}**`,
  ]);
  expect(JSON.stringify(shop.site.prompts[0].content.slice(1))).toContain('Soup');

  const history = shop.tieOff('check');
  shop.write('rig/profiles/plain.md', '---\nname: plain\n---\nthink You are quick.');
  rmSync(strand);
  await shop.afterRuns(2);
  expect(promptsOf(shop)[1].split('\n\n')).toEqual([
    'think You are quick.',
    body,
    expect.stringContaining('has been deleted'),
    'Strand: a.md\nThe latest sections of your tie-off about it:',
    history,
    `**check** triggered by **Deleted** on **${strand}**`,
  ]);
  expect(JSON.stringify(shop.site.prompts[1].content)).not.toContain('Soup');
});

test('a failing turn is resumed ten times in its session, and then counts as a timeout', async () => {
  const shop = await begin(['fail Overloaded']);
  const [run] = await shop.afterRuns(1);

  const prompts = promptsOf(shop);
  expect(prompts).toEqual(
    Array.from({ length: 11 }, (_, times) => prompts[0] + '\n\nplease continue'.repeat(times)),
  );
  const { sessionId } = shop.site.prompts[0];
  expect(shop.log().filter(([name]) => name === 'SessionResumed')).toMatchObject(
    prompts
      .slice(1)
      .map((_, index) => [expect.anything(), { session_id: sessionId, attempt: index + 1 }]),
  );
  expect(run.detail).toMatch(/^timeout: gave up after 11 attempts: .*Overloaded/);
});

test('an agent that dies is resumed with its model', async () => {
  const shop = await begin(['until go', 'settings'], { model: 'large' });
  await until(() => shop.site.prompts.length === 1);
  process.kill(shop.site.pids[0], 'SIGKILL');
  await until(() => shop.site.prompts.length === 2);
  shop.write('go', '');

  expect(await shop.afterRuns(1)).toMatchObject([{ outcome: 'completed' }]);
  expect(shop.site.prompts[1].sessionId).toBe(shop.site.prompts[0].sessionId);
  expect(shop.tieOff('check')).toContain('model=large');
});

test.each([
  ['runs out of time', 'hang', 2, 'timeout: the agent did not finish within 2 s'],
  ['says nothing', 'end end_turn', 300, 'timeout: the agent ended without a reply'],
])('an agent that %s is not resumed, and leaves no tie-off', async (_, step, timeout, error) => {
  const shop = new RigShop({
    ...knot('check', 'in', []),
    'rig/profiles/plain.md': markdown({ name: 'plain', timeout }, step),
  });
  await shop.start();
  shop.write('in/a.md', 'a');

  expect(await shop.afterRuns(1)).toMatchObject([{ outcome: 'failed', detail: error }]);
  expect(shop.log().map(([name]) => name)).not.toContain('SessionResumed');
  expect(() => shop.tieOff('check')).toThrow('ENOENT');
  expect(shop.log('rig/.rig-log')[0]).toEqual([
    'TimeoutExceeded',
    {
      loom_id: 'main-loom',
      knot_id: 'check',
      strand_path: shop.site.file('in/a.md'),
      error,
      timestamp: expect.any(String),
    },
  ]);
});

test('an ask rule beats the tools, and the wait for the owner is not charged', async () => {
  const keys = { tools: 'bash', timeout: 4 };
  const shop = await begin(['run echo hi', 'say Done.'], keys, { ask: ['Bash(echo *)'] });
  const chat = await shop.running();
  const request = await chat.request();
  // Time itself is what is tested.
  await sleep(4200);
  await chat.settle(request, 'allow');

  expect(await shop.afterRuns(1)).toMatchObject([{ outcome: 'completed' }]);
});

test('tools pass under any preset, but not past a deny rule', async () => {
  const steps = ['write a.txt a', 'write secret.txt s', 'run echo b > b.txt', 'say Done.'];
  const permissions = { preset: 'strict', deny: ['Edit(secret.txt)'] };
  const shop = await begin(steps, { tools: 'write, bash' }, permissions);
  await shop.afterRuns(1);

  expect(written(shop, 'a.txt', 'secret.txt', 'b.txt')).toEqual(['a.txt', 'b.txt']);
});

test('an edit of a git hook asks, since the commit would run it', async () => {
  const shop = await begin(['write .githooks/pre-commit id', 'say Done.'], { tools: 'edit' });
  const chat = await shop.running();
  await chat.request();

  expect(chat.tools[0].rule).toContain('a git hook');
});

test('tools that are left out are denied under any preset and allow rule', async () => {
  const steps = ['read in/a.md', 'write a.txt a', 'run echo b > b.txt', 'say Done.'];
  const shop = await begin(steps, { tools: 'read' }, { allow: ['Edit', 'Bash'] });
  const chat = await shop.running();
  await shop.afterRuns(1);

  expect(written(shop, 'a.txt', 'b.txt')).toEqual([]);
  expect(chat.tools.map(({ status }) => status)).toEqual(['completed', 'denied', 'denied']);
});

test('the model and the thinking level are applied, also through an alias', async () => {
  const shop = new RigShop({
    ...knot('check', 'in', ['settings']),
    ...profile({ agent: 'other', 'model-ref': 'big' }),
    'rig/models.yml': 'models:\n  big: {provider: acme, model: Large, thinking-level: high}\n',
  });
  const other = scriptedServer(shop.site.agentState, '--controls');
  Object.assign(shop.site.settings['quipu.agentServers'], { other });
  await shop.start();
  shop.write('in/a.md', 'a');
  await shop.afterRuns(1);

  expect(shop.tieOff('check')).toContain('model=large effort=high');
});

test('a model that the named agent lacks fails the run, and lists those it has', async () => {
  const shop = await begin(['settings'], { agent: 'scripted', model: 'huge' });
  await shop.afterRuns(1);

  expect(shop.tieOff('check')).toMatch(/Processing failed: .*"huge".* offers small, large/);
  expect(shop.site.prompts).toEqual([]);
});

test('without an agent it warns once, and the default model runs', async () => {
  const shop = await begin(['settings'], { provider: 'acme', model: 'huge' });
  shop.write('in/b.md', 'b');
  await shop.afterRuns(2);

  expect(shop.tieOff('check').match(/model=small/g)).toHaveLength(2);
  expect(shop.messages('warning')).toEqual([expect.stringContaining('Its default model runs')]);
});

test('a knot’s agent is no member of the team, and gets no mail', async () => {
  const shop = await new RigShop(knot('check', 'in', ['say Done.'])).start();
  shop.write('in/a.md', 'a');
  await shop.afterRuns(1);
  const ada = await shop.hire('Ada');
  const { agents, knots } = viewOf(shop.room);
  await ada.ask('tell check say Hello', `tell ${knots[0].id} say Hello`);

  expect(agents.map(({ name }) => name)).toEqual(['Ada']);
  expect(knots.map(({ name }) => name)).toEqual(['check']);
  expect(ada.tools.map(({ status }) => status)).toEqual(['failed', 'failed']);
});
