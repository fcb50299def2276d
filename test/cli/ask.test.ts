import { cpSync, existsSync, mkdirSync, readFileSync, rmSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { isAlive } from '../support/alive';
import { ROOT } from '../support/sandbox';
import { scriptedServer } from '../support/scripted-agent';
import { Shell } from './shell';

describe('a turn', () => {
  test('puts the whole reply on stdout, and progress on stderr', async () => {
    const shell = new Shell();
    const script = ['think Hmm', 'stream 3', 'plan Look,Leap', 'read none.txt', 'stream 2'];
    const { code, stdout, stderr } = await shell.quipu('ask', script.join('\n'));
    expect({ code, stdout }).toEqual({ code: 0, stdout: 'word1 word2 word3 \n\nword1 word2 \n' });
    expect(stderr).toMatch(/Starting.*Thinking.*\[>\] Look.*Read\(none\.txt\): failed/s);
    expect(stderr).not.toContain('session/prompt');
    expect(shell.pids.filter(isAlive)).toEqual([]);
  });

  test('of the demo agent fixes the sample', async () => {
    const shell = new Shell();
    cpSync(path.join(ROOT, 'examples/sample'), shell.folder, { recursive: true });
    const { code, stdout } = await shell.quipu('ask', '--agent', 'demo', '--yes', 'Fix', 'it');
    expect(code).toBe(0);
    expect(stdout).toMatch(/The tests pass.*\n$/);
    expect(await shell.patchesOf('channel.message')).toEqual([
      { text: 'Fix it', place: 'terminal' },
    ]);
  });

  test("declines the agent's question, and goes on", async () => {
    const outcome = await new Shell().quipu('ask', 'question\nsay , then more');
    expect(outcome).toMatchObject({
      code: 0,
      stdout: '{"action":"decline"}, then more\n',
      stderr: expect.stringMatching(/Declined.*How should I set up the project\?/),
    });
  });

  test('shows its ACP traffic with --trace', async () => {
    const outcome = await new Shell().quipu('ask', '--trace', 'say Hello');
    expect(outcome).toMatchObject({
      stdout: 'Hello\n',
      stderr: expect.stringMatching('session/prompt'),
    });
  });

  test('never writes a control character raw', async () => {
    const shell = new Shell();
    const nasty = '\x1b]0;title\x07\x9b2J\r\u202e';
    const asked = await shell.quipu('ask', `say ${nasty}é\nrun ${nasty}\nfail ${nasty}`);
    expect(asked.stdout).toBe('\\u001b]0;title\\u0007\\u009b2J\\u000d\\u202eé\n');
    const outcomes = [
      asked,
      await shell.quipu('timeline'),
      await shell.quipu('timeline', '--json'),
    ];
    for (const { stdout, stderr } of outcomes) {
      expect(stdout + stderr).not.toMatch(/[^\P{Cc}\n]|\u202e/u);
    }
    expect(await shell.patchesOf('turn.said')).toEqual([{ offset: 0, text: `${nasty}é` }]);
  });

  test('runs to its end when the reader of its reply has gone', async () => {
    const shell = new Shell();
    const run = shell.start('ask', '--yes', 'stream 20\nwrite done.txt yes');
    run.child.stdout.destroy();
    run.child.stderr.destroy();
    expect((await run.ended).code).toBe(0);
    expect(existsSync(shell.file('done.txt'))).toBe(true);
  });

  test('in a subfolder belongs to the room around it', async () => {
    const shell = new Shell();
    await shell.quipu('ask', 'first');
    shell.cwd = shell.file('deep');
    mkdirSync(shell.cwd);
    await shell.quipu('ask', '--continue', '--', '--second');
    expect(await shell.patchesOf('channel.message')).toEqual([
      { text: 'first', place: 'terminal' },
      { text: '--second', place: 'terminal' },
    ]);
  });
});

describe('a call that needs approval', () => {
  test('is denied without a terminal, whatever stdin says', async () => {
    const shell = new Shell();
    const run = shell.start('ask', 'write a.txt hello');
    run.child.stdin.end('y\n');
    const { code, stderr } = await run.ended;
    expect(code).toBe(0);
    expect(stderr).toMatch(/Edit\(a\.txt\): needs approval.*no terminal.*--yes.*: denied/s);
    expect(existsSync(shell.file('a.txt'))).toBe(false);
  });

  test('is allowed by --yes, which leaves the request of an earlier turn open', async () => {
    const shell = new Shell();
    const earlier = await shell.chat();
    await earlier.send('write old.txt hello');
    await earlier.request();
    await earlier.room.close();

    expect((await shell.quipu('ask', '--continue', '--yes', 'write new.txt hello')).code).toBe(0);
    expect(readFileSync(shell.file('new.txt'), 'utf8')).toBe('hello\n');
    expect(existsSync(shell.file('old.txt'))).toBe(false);
    expect(await shell.patchesOf('tool.approved')).toEqual([{ place: 'terminal' }]);
  });
});

describe('--continue', () => {
  test('goes on in the latest conversation, or the latest of a type', async () => {
    const shell = new Shell();
    const server = scriptedServer(shell.agentState);
    shell.configure({ 'quipu.agentServers': { scripted: server, other: server } });
    await shell.quipu('ask', 'one');
    await shell.quipu('ask', '--agent', 'other', 'two');
    expect((await shell.quipu('ask', '--continue', 'three')).stdout).toBe('You said: three\n');
    await shell.quipu('ask', '--continue', '--agent', 'scripted', 'four');
    await shell.quipu('ask', '--continue', 'five');
    const sessions = shell.prompts.map(({ sessionId }) => sessionId);
    expect(sessions.map((session) => sessions.indexOf(session))).toEqual([0, 1, 1, 0, 0]);
  });

  test('says when there is nothing to continue', async () => {
    const stderr = expect.stringContaining('no conversation to continue');
    expect(await new Shell().quipu('ask', '--continue', 'hi')).toMatchObject({ code: 1, stderr });
  });
});

// Windows ends a process outright, whatever signal is sent to it.
describe.runIf(process.platform !== 'win32')('a signal', () => {
  test.each([
    ['SIGINT', 'stopped'],
    ['SIGTERM', 'interrupted'],
    ['SIGHUP', 'interrupted'],
  ] as const)('%s marks the turn %s, and leaves no process', async (signal, outcome) => {
    const shell = new Shell();
    const run = shell.start('ask', 'child\nwait');
    await run.shows('child ');
    run.child.kill(signal);
    const { code, stdout, stderr } = await run.ended;
    expect({ code, stderr }).toEqual({
      code: 1,
      stderr: expect.stringContaining(`was ${outcome}`),
    });
    expect([...shell.pids, Number(stdout.split(' ')[1])].filter(isAlive)).toEqual([]);
    expect(await shell.patchesOf('turn.ended')).toEqual([{ outcome }]);
  });

  test('SIGINT cancels the start of an agent that never answers', async () => {
    const shell = new Shell('--slow-start');
    const run = shell.start('ask', 'hi');
    await expect.poll(() => shell.pids).toHaveLength(1);
    run.child.kill('SIGINT');
    expect((await run.ended).code).toBe(1);
    expect(shell.pids.filter(isAlive)).toEqual([]);
  });
});

describe('a failure exits with 1, and names the cause', () => {
  async function complaintOf(shell: Shell, prompt = 'hi'): Promise<string> {
    const { code, stderr } = await shell.quipu('ask', prompt);
    expect(code).toBe(1);
    return stderr;
  }

  test('of an agent that is missing', async () => {
    const shell = new Shell();
    shell.configure({ 'quipu.agentServers': { scripted: { command: shell.file('none') } } });
    expect(await complaintOf(shell)).toMatch(/none" was not found.*quipu\.agentServers/);
  });

  test('of an agent that is signed out', async () => {
    expect(await complaintOf(new Shell('--signed-out'))).toMatch(/not signed in.*Use a token/s);
  });

  test('of an agent that dies', async () => {
    expect(await complaintOf(new Shell(), 'die')).toMatch(/code 3.*Command: .*told to die/s);
  });

  test('of an agent that answers with an error', async () => {
    expect(await complaintOf(new Shell(), 'fail Out of credit')).toContain('Out of credit');
  });

  test('of a ledger that cannot be written', async () => {
    const shell = new Shell();
    const run = shell.start('ask', 'stream 100000');
    await run.shows('word1');
    rmSync(shell.ledgerFolder, { recursive: true });
    const stderr = expect.stringMatching(/cannot be recorded.*Cannot write/);
    expect(await run.ended).toMatchObject({ code: 1, stderr });
    expect(shell.pids.filter(isAlive)).toEqual([]);
  });

  test('of being started by an agent', async () => {
    const shell = new Shell();
    shell.variables.QUIPU_AGENT = '1';
    expect(await complaintOf(shell)).toContain('may not act as the owner');
    expect(shell.pids).toEqual([]);
  });
});
