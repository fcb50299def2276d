import { spawn } from 'node:child_process';
import { describe, expect, onTestFinished, test } from 'vitest';
import { system } from '../../src/agents/process/systems/current';
import { unix } from '../../src/agents/process/systems/unix';
import type { ListedProcess } from '../../src/room/inspect/commands';
import { isAlive } from '../support/alive';
import { writeFiles } from '../support/real-agents/prepare';
import { Site, until, type Chat } from '../support/room';
import { sessionsSeen } from '../support/scripted-agent';
import { Member } from '../support/team';

const SCRIPTS = {
  'family.sh': 'sleep 601 &\nsleep 602 &\nwait\nsleep 603\n',
  'stubborn.sh': 'trap "" TERM\nexec sleep 604\n',
};

async function setUp(...flags: string[]) {
  const site = new Site(...flags);
  site.settings['quipu.permissions'] = { allow: ['Bash'] };
  writeFiles(site.folder, SCRIPTS);
  const room = await site.open();
  const ada = await Member.add(room, 'Ada');
  return { site, room, ada, chat: await ada.start(), ...inspecting(ada) };
}

function inspecting({ room, id: agent }: Member, shell?: number) {
  const list = async () => (await room.run({ type: 'inspectAgent', agent, shell })).processes;
  return {
    list,
    find: (line: string | RegExp) =>
      until(async () => (await list()).find(({ commandLine }) => matches(commandLine, line))),
    terminate: ({ pid, started }: Pick<ListedProcess, 'pid' | 'started'>) =>
      room.run({ type: 'terminateProcess', agent, shell, pid, started }),
  };
}

function matches(commandLine: string, line: string | RegExp): boolean {
  return typeof line === 'string' ? commandLine === line : line.test(commandLine);
}

/** Has the agent run a command, and allows it if the rules ask. */
async function run(chat: Chat, command: string): Promise<string> {
  const before = chat.tools.length;
  const turn = await chat.send(`run ${command}`);
  await until(async () => {
    await Promise.all(chat.view.approvals.map(({ id }) => chat.settle(id, 'allow')));
    return ['running', 'completed'].includes(chat.tools[before]?.status);
  });
  return turn;
}

async function runInBackground(chat: Chat, command: string): Promise<void> {
  await chat.ending(await run(chat, `${command} >/dev/null 2>&1 &`));
}

/** Starts a helper, and waits until no later process can seem to have begun with it. */
async function startHelper(chat: Chat): Promise<void> {
  await chat.ask('child');
  const started = Date.now();
  await until(() => Date.now() > started + 3 * system.clockStepMs);
}

describe("an agent's processes", () => {
  test('are listed however deep, as helpers, background or foreground', async () => {
    const { site, chat, list, find } = await setUp();
    await startHelper(chat);
    const before = Date.now() - system.clockStepMs;
    await runInBackground(chat, 'sh family.sh');
    const [parent, child] = [await find('sh family.sh'), await find('sleep 602')];
    await run(chat, 'sleep 600');

    expect(await find('sleep 600')).toMatchObject({ isHelper: false, isForeground: true });
    expect(await find(/setTimeout/)).toMatchObject({ isHelper: true, isForeground: false });
    expect(await find('sleep 602')).toMatchObject({
      parent: parent.pid,
      isHelper: false,
      isForeground: false,
    });
    expect(child.startedAt).toBeGreaterThanOrEqual(before);
    expect(child.startedAt).toBeLessThanOrEqual(Date.now() + system.clockStepMs);
    expect((await list()).map(({ pid }) => pid)).not.toContain(site.pids[0]);
  });

  test('are terminated one at a time, by force if need be', async () => {
    const { site, chat, find, terminate } = await setUp();
    await runInBackground(chat, 'sh family.sh');
    await runInBackground(chat, 'sh stubborn.sh');
    const lines = ['sh family.sh', 'sleep 601', 'sleep 602', 'sleep 604'];
    const all = await Promise.all(lines.map(find));
    const [parent, child, , stubborn] = all;
    const alive = () => all.filter(({ pid }) => isAlive(pid)).map((each) => each.commandLine);

    await terminate(child);
    expect(alive()).toEqual(['sh family.sh', 'sleep 602', 'sleep 604']);
    await terminate(parent);
    await terminate(stubborn);
    expect(alive()).toEqual(['sleep 602']);
    expect(isAlive(site.pids[0])).toBe(true);
  });

  test("do not include the root, another agent's, or an earlier holder of an id", async () => {
    const { site, room, chat, find, terminate } = await setUp();
    await runInBackground(chat, 'sleep 600');
    const sleeper = await find('sleep 600');
    const root = await system.find(site.pids[0]);
    const bob = await Member.add(room, 'Bob');
    await bob.start();

    await expect(terminate(root)).rejects.toThrow('is not running under Ada');
    await expect(terminate({ ...sleeper, started: sleeper.started - 1 })).rejects.toThrow('Ada');
    await expect(inspecting(bob).terminate(sleeper)).rejects.toThrow('not running under Bob');
    expect([root.pid, sleeper.pid].map(isAlive)).toEqual([true, true]);
  });

  test("do not show Quipu's token", async () => {
    const { site, chat, list, find } = await setUp('--tools');
    const [server] = sessionsSeen(site.agentState)[0].mcpServers;
    const bearer = 'headers' in server ? server.headers[0].value : '';
    await runInBackground(chat, `sh family.sh '{"Authorization":"${bearer}"}'`);

    await find('sh family.sh {"Authorization":"Bearer [redacted]"}');
    await expect.poll(async () => JSON.stringify(await list())).not.toContain(bearer.slice(7));
  });
});

test("a shell agent's processes are those under its terminal's shell", async () => {
  const { site, room } = await setUp();
  const shell = spawn('sh', ['family.sh'], { cwd: site.folder, detached: true, stdio: 'ignore' });
  onTestFinished(() => void process.kill(-shell.pid));
  const agent = await Member.add(room, 'Terminal', { type: 'shell' });
  const { list, find, terminate } = inspecting(agent, shell.pid);

  await find('sleep 602');
  await terminate(await find('sleep 601'));
  await expect(terminate(await system.find(shell.pid))).rejects.toThrow('not running under');

  expect(await list()).toMatchObject([{ commandLine: 'sleep 602' }]);
  expect(await room.run({ type: 'inspectAgent', agent: agent.id })).toEqual({ processes: [] });
});

// Linux's ps takes the same arguments as that of macOS, so this runs on both.
test('ps gives the command line without the environment, and when it began', async () => {
  const child = spawn('sleep', ['600'], { env: { PATH: process.env.PATH }, detached: true });
  onTestFinished(() => void child.kill());

  const [described] = await unix.describe([await unix.find(child.pid)]);

  expect(described).toMatchObject({ commandLine: 'sleep 600', holdsTerminal: false });
  expect(Math.abs(Date.now() - described.startedAt)).toBeLessThan(120_000);
});

describe('an idle agent', () => {
  const isDozing = ({ status: { agent } }: Chat) => agent.state === 'ready' && agent.isDozing;

  test('stays awake while its command runs, and dozes after it despite its helper', async () => {
    const { site, room, chat, find, terminate } = await setUp();
    await startHelper(chat);
    await runInBackground(chat, 'sleep 600');
    const [helper, sleeper] = [await find(/setTimeout/), await find('sleep 600')];

    // An agent that sets its timer later and has dozed shows that this one's has run out too.
    site.settings['quipu.idleMinutes'] = 0.001;
    await chat.ask('say Done.');
    const witness = await (await Member.add(room, 'Bob')).start();
    await witness.ask('say Done.');
    await until(() => isDozing(witness));
    expect(isDozing(chat)).toBeFalsy();
    expect(isAlive(sleeper.pid)).toBe(true);

    await terminate(sleeper);
    await until(() => isDozing(chat));
    expect([site.pids[0], helper.pid].map(isAlive)).toEqual([false, false]);
  });
});
