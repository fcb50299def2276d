import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import type { LaunchOptions } from '../../src/agents/contract';
import { launchAgent } from '../../src/agents/launch';
import { withoutProxyFor } from '../../src/agents/tailoring/proxy';
import { whyGeminiLacksTools } from '../../src/agents/types/gemini-trust';
import { cannedAgent, update } from './support/canned-agent';
import { NEVER, obstacleOf, TestSite } from './support/site';

const TOOLS = { name: 'quipu', url: 'http://127.0.0.1:1/mcp', token: 'made-up-token' };
const HTTP = { mcpCapabilities: { http: true } };
const SYSTEM_PROMPT = { sessionCapabilities: { systemPrompt: {} } };

/** Opens a session with an agent that repeats the token, and answers with all that it was given. */
async function open(type: string, options: Partial<LaunchOptions>, agentCapabilities = {}) {
  const site = options.site instanceof TestSite ? options.site : new TestSite();
  const before = [update('agent_message_chunk', { content: { type: 'text', text: TOOLS.token } })];
  const result = { protocolVersion: 1, agentCapabilities };
  const server = cannedAgent({ initialize: { before, result } });
  const agent = await launchAgent({ type, server, site, signal: NEVER, onStep() {}, ...options });
  onTestFinished(() => agent.close());
  await agent.openSession(undefined, NEVER);
  const launch = JSON.parse(readFileSync(path.join(site.folder, 'launch.json'), 'utf8'));
  return { site, agent, ...launch, params: site.sent[1].params };
}

describe('launch options', () => {
  test('are the arguments of a custom type', async () => {
    const { args } = await open('mine', { flags: '--profile "day job"' });
    expect(args).toEqual(['--profile', 'day job']);
  });

  test('go on top of the user’s configuration, and below the gate', async () => {
    const site = new TestSite();
    site.env.CODEX_CONFIG = JSON.stringify({ model: 'a', notify: ['b'], features: { c: true } });
    const flags = `-m d -c model_context_window=1_000 -c "service_tier='flex'" --disable apps`;
    const { args, env } = await open('codex', { site, flags });

    expect(args).toEqual([]);
    expect(JSON.parse(env.CODEX_CONFIG)).toMatchObject({
      model: 'd',
      notify: ['b'],
      model_context_window: 1000,
      service_tier: 'flex',
      features: { c: true, apps: false, hooks: true },
    });
  });

  test('share Claude’s session settings with the gate', async () => {
    const { site, params } = await open('claude', { flags: '--add-dir ../b --add-dir ~/c' });
    expect(params._meta.claudeCode.options).toMatchObject({
      additionalDirectories: ['b', 'c'].map((name) => path.join(site.root, name)),
      settings: { permissions: { ask: ['*'] } },
    });
  });

  test('are checked again at the launch', async () => {
    expect(await obstacleOf(open('gemini', { flags: '--yolo' }))).toMatchObject({
      kind: 'failed',
      message: expect.stringContaining('"--yolo" is refused'),
    });
  });
});

describe('instructions', () => {
  const given = { instructions: 'Use your tools.', tools: TOOLS };

  test('go by ACP to any agent that offers it', async () => {
    const { agent, params } = await open('mine', given, { ...HTTP, ...SYSTEM_PROMPT });
    expect(agent).toMatchObject({ hasSystemChannel: true, takesTools: true });
    expect(params.systemPrompt).toEqual({
      mode: 'append',
      content: [{ type: 'text', text: 'Use your tools.' }],
    });
  });

  test.each([
    ['has no system channel', 'mine', '', HTTP],
    ['lacks the tools that they tell of', 'mine', '', SYSTEM_PROMPT],
    ['is told to read no instruction files', 'copilot', '--no-custom-instructions', HTTP],
  ])('are left to a prompt if the agent %s', async (_, type, flags, capabilities) => {
    const { agent, params } = await open(type, { ...given, flags }, capabilities);
    expect(agent.hasSystemChannel).toBe(false);
    expect(params).not.toHaveProperty('systemPrompt');
  });
});

describe('the token', () => {
  test.each(['mine', 'claude'])('of %s is in no log, argument or variable', async (type) => {
    const { site, args, env } = await open(type, { tools: TOOLS }, HTTP);
    expect(site.traffic.join()).toContain('[token]');
    expect(JSON.stringify([site.traffic, args, env])).not.toContain(TOOLS.token);
  });

  test.each([
    [{ NO_PROXY: 'a' }, {}],
    [{ ALL_PROXY: 'p' }, { no_proxy: '127.0.0.1', NO_PROXY: '127.0.0.1' }],
    [
      { http_proxy: 'p', NO_PROXY: 'a' },
      { no_proxy: 'a,127.0.0.1', NO_PROXY: 'a,127.0.0.1' },
    ],
    [
      { HTTPS_PROXY: 'p', no_proxy: '*', NO_PROXY: 'b' },
      { no_proxy: '*', NO_PROXY: 'b,127.0.0.1' },
    ],
  ])('is kept from a proxy in %j', (env, added) => {
    expect(withoutProxyFor(TOOLS.url, env)).toEqual(added);
  });
});

test('Gemini CLI has the tools where its own settings trust the folder', () => {
  const { root, folder } = new TestSite();
  mkdirSync(path.join(root, '.gemini'));
  const hasTools = (folders: object, settings = {}, env = {}) => {
    writeFileSync(path.join(root, '.gemini', 'trustedFolders.json'), JSON.stringify(folders));
    writeFileSync(path.join(root, '.gemini', 'settings.json'), JSON.stringify(settings));
    const setting = { folder, args: [], env: { GEMINI_CLI_HOME: root, ...env } };
    return whyGeminiLacksTools(setting) === undefined;
  };

  expect(hasTools({})).toBe(false);
  expect(hasTools({ [root]: 'TRUST_FOLDER' })).toBe(true);
  expect(hasTools({ [`${folder}-other`]: 'TRUST_FOLDER' })).toBe(false);
  expect(hasTools({ [`${folder}-other`]: 'TRUST_PARENT' })).toBe(true);
  expect(hasTools({ [root]: 'TRUST_FOLDER', [folder]: 'DO_NOT_TRUST' })).toBe(false);
  expect(hasTools({}, { security: { folderTrust: { enabled: false } } })).toBe(true);
  expect(hasTools({}, {}, { GEMINI_CLI_TRUST_WORKSPACE: 'true' })).toBe(true);
});
