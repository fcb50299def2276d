import { describe, expect, test } from 'vitest';
import { cannedAgent, permissionRequest, update, type CannedAnswer } from './support/canned-agent';
import { Listener } from './support/listener';
import { NEVER, obstacleOf, TestSite } from './support/site';

const SIGNED_OUT = { error: { code: -32000, message: 'Authentication required' } };
const LOADS = { loadSession: true };
const RESUMES = { loadSession: true, sessionCapabilities: { resume: {} } };

function greeting(agentCapabilities: object, authMethods: object[] = []) {
  return { initialize: { result: { protocolVersion: 1, agentCapabilities, authMethods } } };
}

async function reopen(answers: Record<string, CannedAnswer>, type = 'mine') {
  const site = new TestSite();
  const agent = await site.launch(type, cannedAgent(answers));
  return { site, agent, opening: agent.openSession('old', NEVER) };
}

describe('going on in a session', () => {
  test('prefers resume, and sends the gate and its mode again', async () => {
    const modes = { currentModeId: 'auto', availableModes: [] };
    const answers = { ...greeting(RESUMES), 'session/resume': { result: { modes } } };
    const { site, opening } = await reopen(answers, 'claude');

    expect(await opening).toEqual({ sessionId: 'old', warnings: [] });
    const settings = { permissions: { ask: ['*'] } };
    expect(site.sent.slice(1)).toMatchObject([
      { method: 'session/resume', params: { _meta: { claudeCode: { options: { settings } } } } },
      { method: 'session/set_mode', params: { sessionId: 'old', modeId: 'default' } },
    ]);
  });

  test('drops the history that a load replays, and denies calls outside a turn', async () => {
    const replay = update('agent_message_chunk', { content: { type: 'text', text: 'Earlier' } });
    const load = { before: [replay, permissionRequest()], result: null };
    const { site, agent, opening } = await reopen({ ...greeting(LOADS), 'session/load': load });
    expect(await opening).toEqual({ sessionId: 'old', warnings: [] });

    const listener = new Listener();
    await agent.prompt(['Hello'], listener, NEVER);
    expect([...listener.events, ...listener.asked]).toEqual([]);
    expect(site.sent.find(({ id }) => id === 'request').result).toEqual({
      outcome: { outcome: 'selected', optionId: 'id of reject_once' },
    });
  });

  test('starts anew, and says why, when the agent does not know the session', async () => {
    const error = { code: -32603, message: 'Internal error', data: { details: 'No such thread' } };
    const { opening } = await reopen({ ...greeting(LOADS), 'session/load': { error } });
    expect(await opening).toEqual({
      sessionId: 'new',
      forgotten: 'Internal error: No such thread',
      warnings: [],
    });
  });

  test('starts anew when the agent keeps no sessions', async () => {
    const { opening } = await reopen({});
    expect(await opening).toEqual({
      sessionId: 'new',
      forgotten: expect.any(String),
      warnings: [],
    });
  });

  test.each([
    ['signedOut', SIGNED_OUT],
    ['failed', {}],
  ])('an agent that is %s has not forgotten', async (kind, load) => {
    const { opening } = await reopen({ ...greeting(LOADS), 'session/load': load });
    expect(await obstacleOf(opening)).toMatchObject({ kind });
  });

  test("fails when the agent refuses the gate's mode", async () => {
    const mode = { id: 'm', name: 'M', category: 'mode', type: 'select', currentValue: 'build' };
    const answers = {
      ...greeting(RESUMES),
      'session/resume': { result: { configOptions: [{ ...mode, options: [] }] } },
      'session/set_config_option': { error: { code: -32602, message: 'No such mode' } },
    };
    const { opening } = await reopen(answers, 'opencode');
    await expect(opening).rejects.toThrow(/gate needs: No such mode/);
  });
});

describe('signed out', () => {
  const METHODS = [
    { id: 'key', name: 'Key' },
    { id: 'new', name: 'New', type: 'terminal', args: ['login'], env: { HOW: 'new' } },
    { id: 'old', name: 'Old', _meta: { 'terminal-auth': { command: 'agent', args: ['auth'] } } },
  ];

  test.each(['session/new', 'session/prompt'])('at %s gives the methods', async (method) => {
    const server = cannedAgent({ ...greeting({}, METHODS), [method]: SIGNED_OUT });
    const turn = new TestSite()
      .connect('gemini', { ...server, env: { PROFILE: 'work' } })
      .then((agent) => agent.prompt(['Hello'], new Listener(), NEVER));

    const env = { PROFILE: 'work', HOW: 'new' };
    expect(await obstacleOf(turn)).toMatchObject({
      kind: 'signedOut',
      methods: [
        { id: 'key', terminal: undefined },
        { id: 'new', terminal: { command: server.command, args: [...server.args, 'login'], env } },
        { id: 'old', terminal: { command: 'agent', args: ['auth'] } },
      ],
    });
  });

  test('a method that fails offers the methods again', async () => {
    const authenticate = { error: { code: -32603, message: 'No key is set' } };
    const server = cannedAgent({ ...greeting({}, METHODS), authenticate });
    const agent = await new TestSite().launch('mine', server);

    expect(await obstacleOf(agent.signIn('key', NEVER))).toMatchObject({
      message: expect.stringContaining('No key is set'),
      methods: { length: 3 },
    });
  });
});
