import { describe, expect, test } from 'vitest';
import { isAlive } from '../support/alive';
import { agentPids, scriptedServer } from '../support/scripted-agent';
import { cannedAgent, permissionRequest, update } from './support/canned-agent';
import { DENY, Listener } from './support/listener';
import { NEVER, obstacleOf, TestSite } from './support/site';

async function connect() {
  const site = new TestSite();
  return { site, agent: await site.connect('mine', scriptedServer(site.root)) };
}

describe('a turn', () => {
  test('has all its updates before the request and the answer that follow them', async () => {
    const words = Array.from({ length: 500 }, (_, index) => String(index));
    const say = (text: string) =>
      update('agent_message_chunk', { content: { type: 'text', text } });
    const before = [...words.map(say), permissionRequest(), ...words.map(say)];
    const answers = { 'session/prompt': { before, result: { stopReason: 'max_tokens' } } };
    const agent = await new TestSite().connect('mine', cannedAgent(answers));
    const listener = new Listener();

    expect(await agent.prompt(['Count'], listener, NEVER)).toBe('max_tokens');
    const replies = words.map((word) => `reply: ${word}`);
    expect(listener.story).toEqual([...replies, 'call a: shell', ...replies]);
  });

  test.each([
    [['allow_always', 'allow_once'], { outcome: 'selected', optionId: 'id of allow_once' }],
    [['allow_always', 'reject_once'], { outcome: 'cancelled' }],
  ])('answers an allow among %j with %j', async (kinds, outcome) => {
    const site = new TestSite();
    const prompt = { before: [permissionRequest(kinds)], result: { stopReason: 'end_turn' } };
    const agent = await site.connect('mine', cannedAgent({ 'session/prompt': prompt }));
    await agent.prompt(['Go'], new Listener(), NEVER);

    expect(site.sent.find(({ id }) => id === 'request').result).toEqual({ outcome });
  });

  test('is not stopped just because the agent cancels it after a denial', async () => {
    const { agent } = await connect();
    const listener = new Listener(() => DENY);
    expect(await agent.prompt(['run ls\nend cancelled'], listener, NEVER)).toBe('end_turn');
  });

  test('when stopped, cancels and then withdraws its open request', async () => {
    const { site, agent } = await connect();
    const stop = new AbortController();
    const listener = new Listener(() => new Promise(() => {}));
    const turn = agent.prompt(['run ls'], listener, stop.signal);
    await expect.poll(() => listener.asked).toHaveLength(1);
    stop.abort();

    expect(await turn).toBe('cancelled');
    expect(listener.asked[0].signal.aborted).toBe(true);
    expect(site.sent.slice(-2)).toMatchObject([
      { method: 'session/cancel' },
      { result: { outcome: { outcome: 'cancelled' } } },
    ]);
    expect(await agent.prompt(['say Again'], new Listener(), NEVER)).toBe('end_turn');
  });
});

describe('a faulty agent', () => {
  test('a line of garbage is logged, and the turn goes on', async () => {
    const { site, agent } = await connect();
    const listener = new Listener();

    expect(await agent.prompt(['garbage\nsay Still here'], listener, NEVER)).toBe('end_turn');
    expect(listener.story).toEqual(['reply: Still here']);
    expect(site.warnings).toEqual(['mine wrote a line that is not ACP: this is not JSON']);
  });

  test('a large message arrives whole, and is clipped in the log', async () => {
    const { site, agent } = await connect();
    const listener = new Listener();
    await agent.prompt(['huge 8'], listener, NEVER);

    expect(listener.story[0].length).toBeGreaterThan(8 * 1024 * 1024);
    expect(Math.max(...site.traffic.map((line) => line.length))).toBeLessThan(2100);
  });

  test('a message of 50 MB ends it, with the limit named and nothing before it lost', async () => {
    const { site, agent } = await connect();
    const listener = new Listener();
    const obstacle = await obstacleOf(agent.prompt(['say First\nhuge 50'], listener, NEVER));

    expect(obstacle.message).toContain('larger than the limit of 32 MB');
    expect(listener.story).toEqual(['reply: First']);
    expect(await agent.ended).toEqual(obstacle);
    expect(agentPids(site.root).filter(isAlive)).toEqual([]);
  });

  test('one that dies is reported with its last words', async () => {
    const { agent } = await connect();
    expect(await obstacleOf(agent.prompt(['die'], new Listener(), NEVER))).toMatchObject({
      exit: 'exit code 3',
      stderr: 'The scripted agent was told to die.',
    });
  });

  test('one that closes its output is ended', async () => {
    const args = ['-e', 'fs.closeSync(1); setInterval(() => {}, 1000)'];
    await expect(
      new TestSite().launch('mine', { command: process.execPath, args }),
    ).rejects.toThrow('closed its output');
  });

  test('one that ignores a stop is ended', async () => {
    const { site, agent } = await connect();
    const stop = new AbortController();
    const listener = new Listener();
    const turn = agent.prompt(['say Busy\nhang'], listener, stop.signal);
    await expect.poll(() => listener.events).toHaveLength(1);
    stop.abort();

    expect(await turn).toBe('cancelled');
    expect(await agent.ended).toBeUndefined();
    expect(agentPids(site.root).filter(isAlive)).toEqual([]);
  });

  test('an answer without a stop reason is an error', async () => {
    const server = cannedAgent({ 'session/prompt': { result: {} } });
    const agent = await new TestSite().connect('mine', server);
    await expect(agent.prompt(['Go'], new Listener(), NEVER)).rejects.toThrow('not valid ACP');
  });
});
