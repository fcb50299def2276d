import { existsSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import type { RoomClient } from '../../src/room/client';
import { isAlive } from '../support/alive';
import { Chat, until, viewOf } from '../support/room';
import { DIST } from '../support/sandbox';
import { scriptedServer } from '../support/scripted-agent';
import { Member } from '../support/team';
import { Shell } from './shell';

// Windows ends a process outright, whatever signal is sent to it.
const hasSignals = process.platform !== 'win32';

async function latestChat(room: RoomClient): Promise<Chat> {
  return Chat.watch(room, await until(() => viewOf(room).agents[0]?.current));
}

describe('ask in a room that another process holds', () => {
  test('runs there, live, and leaves the room open', async () => {
    const shell = new Shell();
    const window = await shell.join();
    const steps = ['say Before.', `until ${shell.file('go')}`, 'write a.txt x', 'say After.'];
    const run = shell.start('ask', '--yes', steps.join('\n'));
    const chat = await latestChat(window);
    await expect.poll(() => chat.story).toContain('reply: Before.');
    writeFileSync(shell.file('go'), '');

    const stderr = expect.stringContaining(`held by an editor window (process ${process.pid})`);
    expect(await run.ended).toEqual({ code: 0, stdout: 'Before.\n\nAfter.\n', stderr });
    expect(existsSync(shell.file('a.txt'))).toBe(true);
    expect((await chat.ask('say More.')).outcome).toBe('replied');
  });

  test('has the holder’s agent types and default, and keeps its own denials', async () => {
    const shell = new Shell();
    const servers = { theirs: scriptedServer(shell.agentState) };
    const settings = { 'quipu.agentServers': servers, 'quipu.defaultAgentType': 'theirs' };
    await shell.join('window', settings);
    writeFileSync(shell.settingsFile, '{ "quipu.permissions": { "deny": ["Edit(a.txt)"] } }');

    expect((await shell.quipu('ask', '--agent', 'theirs', 'say Hi.')).stdout).toBe('Hi.\n');
    const { stderr } = await shell.quipu('ask', '--yes', 'write a.txt x');
    expect(stderr).toContain('Edit(a.txt): denied');
    expect(existsSync(shell.file('a.txt'))).toBe(false);
  });

  test.runIf(hasSignals).each(['SIGINT', 'SIGTERM'] as const)(
    'stops its own turn and no other on %s',
    async (signal) => {
      const shell = new Shell();
      const window = await shell.join();
      const other = await Chat.begin(window);
      const otherTurn = await other.send(`until ${shell.file('go')}`);
      const run = shell.start('ask', 'say Started.\nwait');
      await run.shows('Started.');
      const own = await latestChat(window);
      run.child.kill(signal);

      expect((await run.ended).code).toBe(1);
      await expect.poll(() => own.story).toContain('ending: stopped');
      writeFileSync(shell.file('go'), '');
      expect((await other.ending(otherTurn)).outcome).toBe('replied');
    },
  );

  test.runIf(hasSignals)(
    'drops its queued message on Ctrl-C, and the turn ahead runs on',
    async () => {
      const shell = new Shell();
      const chat = await Chat.begin(await shell.join());
      const turn = await chat.send('say Busy.', `until ${shell.file('go')}`);
      await expect.poll(() => chat.story).toContain('reply: Busy.');
      const run = shell.start('ask', '--continue', 'say Never.');
      await expect.poll(() => chat.status.queue).toHaveLength(1);
      run.child.kill('SIGINT');

      expect(await run.ended).toMatchObject({
        code: 1,
        stderr: expect.stringContaining('dropped'),
      });
      writeFileSync(shell.file('go'), '');
      expect((await chat.ending(turn)).outcome).toBe('replied');
      expect(shell.prompts).toHaveLength(1);
    },
  );

  test('fails when the holder is killed, repeats nothing and leaves no process', async () => {
    const shell = new Shell();
    const server = shell.start('serve');
    await server.shows('Serving');
    const run = shell.start('ask', 'say Started.\nwait');
    await run.shows('Started.');
    server.child.kill('SIGKILL');

    const stderr = expect.stringContaining('The turn was interrupted.');
    expect(await run.ended).toEqual({ code: 1, stdout: 'Started.\n', stderr });
    expect(shell.pids.filter(isAlive)).toEqual([]);
  });

  test.runIf(hasSignals).each([
    ['as it is', '', 'QUIPU_AGENT is set'],
    ['with an empty environment', 'env -i', 'A process of this room started'],
  ])('is refused to an agent that runs it %s', async (_name, prefix, complaint) => {
    const shell = new Shell();
    const chat = await Chat.begin(await shell.join());
    const quipu = `'${process.execPath}' '${path.join(DIST, 'cli.js')}'`;
    const script = `${prefix} QUIPU_HOME='${shell.home}' ${quipu} ask --yes hi 2>&1; true`;
    writeFileSync(shell.file('nested.sh'), script);
    await chat.send('run sh nested.sh');
    await chat.settle(await chat.request(), 'allow');
    await until(() => chat.endings[0]);
    expect(JSON.stringify(chat.tools[0])).toContain(complaint);
    expect(shell.prompts).toHaveLength(1);
  });
});

describe('ask as the holder', () => {
  test('waits for the turn of a window, which then takes over', async () => {
    const shell = new Shell();
    const run = shell.start('ask', `say Mine.\nuntil ${shell.file('first')}`);
    await run.shows('Mine.');
    const window = await shell.join();
    const chat = await Chat.begin(window);
    const turn = await chat.send('say Theirs.', `until ${shell.file('second')}`);
    await expect.poll(() => chat.story).toContain('reply: Theirs.');
    writeFileSync(shell.file('first'), '');
    await run.shows('Others are working');
    writeFileSync(shell.file('second'), '');

    expect(await run.ended).toMatchObject({ code: 0, stdout: 'Mine.\n' });
    expect((await chat.ending(turn)).outcome).toBe('replied');
    await expect.poll(() => window.isHolder).toBe(true);
  });

  test('lets a second ask finish', async () => {
    const shell = new Shell();
    const first = shell.start('ask', `say One.\nuntil ${shell.file('first')}`);
    await first.shows('One.');
    const second = shell.start('ask', `say Two.\nuntil ${shell.file('second')}`);
    await second.shows('Two.');
    writeFileSync(shell.file('first'), '');
    await first.shows('Others are working');
    writeFileSync(shell.file('second'), '');
    expect(await second.ended).toMatchObject({ code: 0, stdout: 'Two.\n' });
    expect(await first.ended).toMatchObject({ code: 0, stdout: 'One.\n' });
  });
});

describe('serve', () => {
  test.runIf(hasSignals)('starts active agents, and ends them on Ctrl-C', async () => {
    const shell = new Shell();
    shell.configure({
      'quipu.personas': [],
      'quipu.restoreConversations': true,
      'quipu.idleMinutes': 5,
      'quipu.loopGuardTurns': 2,
    });
    const earlier = await shell.open();
    const ada = await Member.add(earlier, 'Ada', { activation: 'active' });
    await until(() => ada.view.presence === 'idle');
    await earlier.close();

    const server = shell.start('serve');
    await server.shows('Serving');
    await expect.poll(() => shell.pids.filter(isAlive)).toHaveLength(1);
    server.child.kill('SIGINT');
    const stderr = expect.stringMatching(
      /^Serving the room of .*settings\.json\. Ctrl-C ends it\.\n$/,
    );
    expect(await server.ended).toEqual({ code: 0, stdout: '', stderr });
    expect(shell.pids.filter(isAlive)).toEqual([]);
  });

  test('waits for a window that holds the room, then takes over', async () => {
    const shell = new Shell();
    const window = await shell.join();
    const server = shell.start('serve');
    await server.shows(`held by an editor window (process ${process.pid}). Waiting`);
    await window.close();
    await server.shows('Serving');
    expect((await shell.join()).holder).toEqual({ kind: 'server', pid: server.child.pid });
  });

  test('is refused to an agent', async () => {
    const shell = new Shell();
    shell.variables.QUIPU_AGENT = '1';
    const stderr = expect.stringContaining('may not act as the owner');
    expect(await shell.quipu('serve')).toMatchObject({ code: 1, stderr });
  });
});
