import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { processFailure } from '../../src/agents/acp/failure';
import { BUILT_IN_TYPES } from '../../src/agents/catalog';
import { pinOf } from '../../src/agents/find-agent';
import { installAgent } from '../../src/agents/launch';
import { installedBinFolder } from '../../src/agents/locate/install';
import { runStep } from '../../src/agents/step';
import { isAlive } from '../support/alive';
import { agentPids, scriptedServer } from '../support/scripted-agent';
import { cannedAgent } from './support/canned-agent';
import { NEVER, obstacleOf, TestSite } from './support/site';

function launchOf(site: TestSite) {
  return JSON.parse(readFileSync(path.join(site.folder, 'launch.json'), 'utf8'));
}

/** A `sample-acp` that only says whose it is. */
function placeCopy(folder: string, owner: string) {
  mkdirSync(folder, { recursive: true });
  const script = path.join(folder, 'sample-acp');
  writeFileSync(script, `#!/bin/sh\necho ${owner} >&2\n`, { mode: 0o755 });
  writeFileSync(`${script}.cmd`, `@echo ${owner} 1>&2\r\n`);
}

describe('finding the agent', () => {
  test("takes the user's copy, else Quipu's, else offers to install it", async () => {
    // A type of the test's own, since this machine may have any of the real ones.
    BUILT_IN_TYPES.sample = {
      title: 'Sample',
      bin: 'sample-acp',
      package: 'pkg',
      version: '1.2.3',
    };
    onTestFinished(() => void Reflect.deleteProperty(BUILT_IN_TYPES, 'sample'));
    const site = new TestSite();
    const own = path.join(site.root, 'bin');
    site.env.PATH = [own, site.env.PATH].join(path.delimiter);
    const start = () => obstacleOf(site.launch('sample'));

    expect(await start()).toMatchObject({ kind: 'missing', install: 'pkg@1.2.3' });
    placeCopy(installedBinFolder(site.installs, pinOf('sample')), 'quipu');
    expect(await start()).toMatchObject({ stderr: 'quipu' });
    placeCopy(own, 'user');
    expect(await start()).toMatchObject({ stderr: 'user' });
  });

  test('names the types when it does not know one', async () => {
    expect(await obstacleOf(new TestSite().launch('clod'))).toEqual({
      kind: 'missing',
      message: expect.stringMatching(/"clod".*claude, codex/),
    });
  });

  test("offers no install for a command of the user's own choice", async () => {
    expect(await obstacleOf(new TestSite().launch('claude', { command: './gone' }))).toEqual({
      kind: 'missing',
      message: expect.stringMatching(/"\.\/gone".*quipu\.agentServers/),
    });
  });

  test('installs only a type that has a package', async () => {
    const obstacle = await obstacleOf(installAgent('demo', new TestSite(), NEVER, () => {}));
    expect(obstacle.message).toContain(BUILT_IN_TYPES.demo.title);
  });
});

describe('starting', () => {
  test('shows every step, marks the environment and offers neither files nor terminals', async () => {
    const site = new TestSite();
    await site.connect('mine', { ...cannedAgent(), env: { MINE: 'yes', QUIPU_AGENT: '' } });

    expect(site.steps).toEqual([
      `Looking for ${process.execPath}`,
      'Starting mine',
      'Opening a session',
    ]);
    expect(launchOf(site).env).toMatchObject({ MINE: 'yes', QUIPU_AGENT: '1' });
    expect(site.sent[0].params.clientCapabilities).not.toHaveProperty('fs');
    expect(site.sent[0].params.clientCapabilities).not.toHaveProperty('terminal');
  });

  test('a failure has the command, the exit code and stderr', async () => {
    const args = ['-e', 'console.error("No luck"); process.exitCode = 7'];
    const launch = new TestSite().launch('mine', { command: process.execPath, args });

    expect(await obstacleOf(launch)).toEqual({
      kind: 'failed',
      message: 'mine ended unexpectedly with exit code 7.',
      command: expect.stringContaining('-e "console.error('),
      exit: 'exit code 7',
      stderr: 'No luck',
    });
  });

  test.each([
    ["SyntaxError: Unexpected token 'with'\n\nNode.js v18.20.0", true],
    ["SyntaxError: Unexpected token 'with'\n\nNode.js v24.1.0", false],
    ['Error: EACCES\n\nNode.js v18.20.0', false],
  ])('after %j, the hint about an old Node.js is %j', (stderr, isGiven) => {
    const program = { title: 'A', command: 'a', args: [], env: {} };
    expect(processFailure(program, 'It ended.', stderr).message.includes('too old')).toBe(isGiven);
  });

  test.each([
    [{ protocolVersion: 2 }, 'speaks ACP version 2'],
    [null, 'answer to initialize is not valid ACP'],
  ])('the greeting %j is refused', async (result, message) => {
    const launch = new TestSite().launch('mine', cannedAgent({ initialize: { result } }));
    await expect(launch).rejects.toThrow(message);
  });

  test.each([
    ['0.9.0', 1],
    ['0.1000.0', 0],
  ])('Claude Code %s gets %i warnings about its age', async (version, count) => {
    const site = new TestSite();
    const result = { protocolVersion: 1, agentInfo: { name: 'claude', version } };
    await site.launch('claude', cannedAgent({ initialize: { result } }));
    expect(site.warnings).toHaveLength(count);
  });

  test('can be cancelled, which ends the process', async () => {
    const site = new TestSite();
    const cancel = new AbortController();
    const launch = site.launch('mine', scriptedServer(site.root, '--slow-start'), cancel.signal);
    await expect.poll(() => agentPids(site.root)).toHaveLength(1);
    cancel.abort(new Error('Enough'));

    await expect(launch).rejects.toThrow('Enough');
    expect(agentPids(site.root).filter(isAlive)).toEqual([]);
  });

  test('a step that takes too long is named', async () => {
    const step = { title: 'Starting A', limitMs: 1, signal: NEVER, onStep: () => {} };
    await expect(runStep(step, () => new Promise(() => {}))).rejects.toThrow(
      'Starting A did not finish',
    );
  });
});

describe('a server for a built-in type keeps the gate', () => {
  test.each([
    ['gemini', '--admin-policy'],
    ['copilot', '--plugin-dir'],
  ])("%s gets %s after the user's arguments", async (type, flag) => {
    const site = new TestSite();
    const { command, args } = cannedAgent();
    await site.launch(type, { command, args: [...args, '--mine'] });

    expect(launchOf(site).args).toEqual(['--mine', flag, expect.stringContaining(site.scratch)]);
  });

  test("codex adds its hook to the user's configuration", async () => {
    const site = new TestSite();
    const own = { hooks: [{ type: 'command', command: 'true' }] };
    const user = {
      model: 'm',
      features: { apps: false, hooks: false },
      hooks: { PreToolUse: [own] },
    };
    await site.launch('codex', { ...cannedAgent(), env: { CODEX_CONFIG: JSON.stringify(user) } });

    const config = JSON.parse(launchOf(site).env.CODEX_CONFIG);
    expect(config).toMatchObject({
      model: 'm',
      features: { apps: false, hooks: true },
      hooks: { PreToolUse: [own, { hooks: [{ type: 'command' }] }] },
    });
    expect(Object.keys(config.hooks.state)[0]).toMatch(/:pre_tool_use:1:0$/);
  });

  test("opencode adds its agent to the user's configuration", async () => {
    const site = new TestSite();
    site.env.OPENCODE_CONFIG_CONTENT = '{ /* mine */ "default_agent": "a", "agent": { "a": {} } }';
    await site.launch('opencode', cannedAgent());

    const { agent, default_agent: name } = JSON.parse(launchOf(site).env.OPENCODE_CONFIG_CONTENT);
    expect(agent).toMatchObject({ a: {}, [name]: { permission: { '*': 'ask' } } });
    expect(name).not.toBe('a');
  });

  test('a configuration that cannot be added to is an error', async () => {
    const server = { ...cannedAgent(), env: { CODEX_CONFIG: 'model = "m"' } };
    await expect(new TestSite().launch('codex', server)).rejects.toThrow('CODEX_CONFIG must hold');
  });

  test('gemini does not start where it would miss its policy', async () => {
    const site = new TestSite();
    site.scratch = path.join(site.root, 'a,b');
    await expect(site.launch('gemini', cannedAgent())).rejects.toThrow('comma');
  });
});
