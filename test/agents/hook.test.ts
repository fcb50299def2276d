import { exec, execFile } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync } from 'node:fs';
import path from 'node:path';
import { promisify } from 'node:util';
import { describe, expect, onTestFinished, test } from 'vitest';
import { openChannel } from '../../src/agents/gate/channel';
import { openGate, type HookHandler } from '../../src/agents/gate/gate';
import { hookScript } from '../../src/agents/gate/hook-script';
import { codex } from '../../src/agents/types/codex';
import { DIST } from '../support/sandbox';
import { ALLOW, DENY } from './support/listener';
import { TestSite } from './support/site';

const unanswered = (): Promise<never> => new Promise(() => {});

describe('the command that an agent runs before a call', () => {
  const DENIAL = { hookSpecificOutput: { permissionDecision: 'deny' } };

  async function openHook(onHook: HookHandler, site = new TestSite(), env = {}) {
    const program = { title: 'Codex', command: 'codex-acp', args: [], env };
    const gate = await openGate(codex, program, site, onHook);
    onTestFinished(() => gate.close());
    const { command } = JSON.parse(gate.program.env.CODEX_CONFIG).hooks.PreToolUse[0].hooks[0];
    const message = {
      hook_event_name: 'PreToolUse',
      cwd: site.folder,
      tool_name: 'Bash',
      tool_use_id: 'a',
      tool_input: { command: 'echo "結び目"\nls' },
    };
    const run = async (input = JSON.stringify(message)) => {
      const running = promisify(exec)(command, { env: site.env });
      running.child.stdin.on('error', () => {}).end(input);
      return JSON.parse((await running).stdout);
    };
    return { gate, run };
  }

  test('brings the call to Quipu and prints its answer', async () => {
    const answers = [ALLOW, DENY];
    const seen = [];
    const { run } = await openHook(async (message) => {
      seen.push(message);
      return answers.shift();
    });

    expect(await run()).toEqual({});
    expect(await run()).toMatchObject({
      hookSpecificOutput: { permissionDecision: 'deny', permissionDecisionReason: 'Not today.' },
    });
    expect(seen[0]).toMatchObject({ id: 'a', call: { command: 'echo "結び目"\nls' } });
  });

  test('works from a folder with an awkward name that is too deep for a socket', async () => {
    const site = new TestSite();
    site.scratch = path.join(site.root, "it's a $folder & more", 'x'.repeat(100));
    const { gate, run } = await openHook(async () => ALLOW, site);

    expect(await run()).toEqual({});
    await gate.close();
    expect(readdirSync(path.join(site.scratch, 'gates'))).toEqual([]);
  });

  test.each(['not JSON', '{"tool_name":"Bash"}'])('denies on the input %j', async (input) => {
    const site = new TestSite();
    const { run } = await openHook(async () => ALLOW, site);

    expect(await run(input)).toMatchObject(DENIAL);
    expect(site.warnings).toEqual([expect.stringContaining('turned away')]);
  });

  test('denies when Quipu fails', async () => {
    const { run } = await openHook(() => Promise.reject(new Error('Broken')));
    expect(await run()).toMatchObject(DENIAL);
  });

  test('denies when Quipu goes away while it waits', async () => {
    const { gate, run } = await openHook(() => {
      void gate.close();
      return unanswered();
    });
    expect(await run()).toMatchObject(DENIAL);
  });

  test('denies when the hook itself is missing, as after an update of Quipu', async () => {
    const site = new TestSite();
    site.dist = site.root;
    const { run } = await openHook(async () => ALLOW, site);
    expect(await run()).toMatchObject(DENIAL);
  });

  test.each(['0', '1.5', 'soon', '100000'])('refuses a wait of %j seconds', async (seconds) => {
    const opening = openHook(unanswered, new TestSite(), { QUIPU_HOOK_WAIT_SECONDS: seconds });
    await expect(opening).rejects.toThrow('QUIPU_HOOK_WAIT_SECONDS must be a whole number');
  });

  test('clears away the gates of a process that crashed', async () => {
    const site = new TestSite();
    const stale = path.join(site.scratch, 'gates', `${process.pid + 1}-left`);
    mkdirSync(stale, { recursive: true });
    await openHook(async () => ALLOW, site);
    expect(existsSync(stale)).toBe(false);
  });
});

describe('the channel', () => {
  async function runBundle(env: Record<string, string>) {
    const site = new TestSite();
    const heard: AbortSignal[] = [];
    const channel = await openChannel(site.root, site.log, (_message, signal) => {
      heard.push(signal);
      return unanswered();
    });
    onTestFinished(() => channel.close());
    const reach = { QUIPU_GATE_ADDRESS: channel.address, QUIPU_GATE_TOKEN: channel.token };
    const running = promisify(execFile)(process.execPath, [path.join(DIST, 'gate-hook.js')], {
      env: { ...site.env, ...reach, QUIPU_GATE_WAIT_MS: '600000', ...env },
    });
    running.child.stdin.end('{}');
    return { site, heard, hook: running.child, failure: running.catch((error) => error) };
  }

  test('does not hear a hook with another token', async () => {
    const { site, heard, failure } = await runBundle({ QUIPU_GATE_TOKEN: 'of another agent' });

    expect(await failure).toMatchObject({ code: 1, stdout: '' });
    expect(heard).toEqual([]);
    expect(site.warnings).toEqual([expect.stringContaining('token is wrong')]);
  });

  test('is given up by a hook that has waited its time', async () => {
    const { failure } = await runBundle({ QUIPU_GATE_WAIT_MS: '1' });
    expect(await failure).toMatchObject({ code: 1, stderr: expect.stringContaining('in time') });
  });

  test('tells when a hook no longer waits', async () => {
    const { heard, hook } = await runBundle({});
    await expect.poll(() => heard).toHaveLength(1);
    expect(heard[0].aborted).toBe(false);

    hook.kill();
    await expect.poll(() => heard[0].aborted).toBe(true);
  });
});

test('the script for Windows quotes its paths', () => {
  const program = { command: 'C:\\A & B\\Code.exe', bundle: 'C:\\100%\\hook.js', denial: '{}' };
  const script = hookScript({ ...program, env: { NAME: 'a b' } }, 'win32');

  expect(script.text).toContain('set "NAME=a b"\r\n');
  expect(script.text).toContain('"C:\\A & B\\Code.exe" "C:\\100%%\\hook.js" || echo {}\r\n');
  expect(script.commandFor('C:\\a b\\hook.cmd')).toBe('cmd /d /c call "C:\\a b\\hook.cmd"');
});
