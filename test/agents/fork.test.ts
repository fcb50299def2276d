import { expect, test } from 'vitest';
import { Site } from '../support/room';
import { sessionsSeen } from '../support/scripted-agent';
import { Member } from '../support/team';
import { cannedAgent } from './support/canned-agent';
import { NEVER, TestSite } from './support/site';

/** Forks an agent that has said "Hello.", and has each of the two take one more turn. */
async function forkWith(...flags: string[]) {
  const site = new Site(...flags);
  const room = await site.open();
  const ada = await Member.add(room, 'Ada');
  const chat = await ada.start();
  await chat.ask('say Hello.');
  const fork = await Member.add(room, 'Fork', {}, { forkOf: ada.id });
  await (await fork.start()).ask('say Mine.');
  await chat.ask('say Still mine.');

  const [first, forked, last] = site.prompts;
  expect(forked.sessionId).not.toBe(first.sessionId);
  expect(last.sessionId).toBe(first.sessionId);
  return {
    source: first.sessionId,
    prompt: forked.blocks,
    sessions: sessionsSeen(site.agentState),
  };
}

test('an agent that can fork does, with tools of its own and no primer', async () => {
  const { source, prompt, sessions } = await forkWith('--forks', '--tools');
  expect(sessions.map(({ from }) => from)).toEqual([undefined, source]);
  expect(sessions[1].mcpServers).toMatchObject([{ name: 'quipu' }]);
  expect(sessions[1].mcpServers).not.toEqual(sessions[0].mcpServers);
  expect(prompt.join()).not.toContain('Hello.');
});

test.each([
  ['can only load sessions', []],
  ['refuses to fork', ['--forks', '--forget']],
])('an agent that %s is primed in a new session', async (_, flags) => {
  const { prompt, sessions } = await forkWith(...flags);
  expect(sessions.map(({ from }) => from)).toEqual([undefined, undefined]);
  expect(prompt.at(-1)).toContain('{"you":"Hello."}');
});

test('a fork that is no copy is not used', async () => {
  const agentCapabilities = { sessionCapabilities: { fork: {} } };
  const server = cannedAgent({
    initialize: { result: { protocolVersion: 1, agentCapabilities } },
    'session/fork': { result: { sessionId: 'old' } },
  });
  const agent = await new TestSite().launch('mine', server);
  expect(await agent.openSession('old', NEVER, { isFork: true })).toMatchObject({
    sessionId: 'new',
    forgotten: 'The agent made no copy of the session.',
  });
});
