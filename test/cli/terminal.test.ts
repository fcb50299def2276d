import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { Shell } from './shell';

const CTRL_C = '\x03';
const CTRL_D = '\x04';

// The pseudo-terminal comes from util-linux.
describe.runIf(process.platform === 'linux')('on a terminal', () => {
  test('ask shows each diff and command exactly, and does as it is told', async () => {
    const shell = new Shell();
    writeFileSync(shell.file('a.txt'), 'old\n');
    const run = shell.startOnTerminal('ask', 'write a.txt new\nrun touch b\u200b.txt\nsay Done');
    await run.answer('Allow Edit(a.txt)? [y/N]', 'y\n');
    await run.answer('Allow Bash(', '\n');
    const { code, stdout } = await run.ended;
    expect(code).toBe(0);
    expect(stdout).toMatch(/│ -old\s+│ \+new.*│ touch b\\u200b\.txt.*: denied\s+Done/s);
    expect(readFileSync(shell.file('a.txt'), 'utf8')).toBe('new\n');
    expect(existsSync(shell.file('b\u200b.txt'))).toBe(false);
  });

  test('"a" keeps an edited rule, and asks again if it is malformed', async () => {
    const shell = new Shell();
    const run = shell.startOnTerminal('ask', 'write a.txt new\nwrite b.txt new');
    for (const rule of ['Edit(*.txt', 'Edit(*.txt)']) {
      await run.answer('a: always allow', 'a\n');
      await run.answer('or type another rule:', `${rule}\n`);
      await run.answer('[c/r]', 'r\n');
    }
    const stdout = expect.stringContaining('The rule Edit(*.txt is malformed');
    expect(await run.ended).toMatchObject({ code: 0, stdout });
    expect(await shell.patchesOf('rule.remembered')).toEqual([{ rule: 'Edit(*.txt)' }]);
    expect(existsSync(shell.file('b.txt'))).toBe(true);
  });

  test('"w" denies, and passes the reason on', async () => {
    const shell = new Shell();
    const run = shell.startOnTerminal('ask', 'write a.txt new');
    await run.answer('w: deny and say why', 'w\n');
    await run.answer('Reason, for the agent:', 'Use b.txt.\n');
    expect((await run.ended).code).toBe(0);
    expect(shell.prompts.at(-1)?.blocks[0]).toContain('The owner says: Use b.txt.');
    expect(existsSync(shell.file('a.txt'))).toBe(false);
    expect((await shell.quipu('timeline')).stdout).toMatch(/denies Edit.*\n +> Use b\.txt\./);
  });

  test('two requests at once are asked about in turn', async () => {
    const shell = new Shell();
    const run = shell.startOnTerminal('ask', 'both touch a | touch b');
    await run.answer('Allow Bash(touch a)?', 'no\n');
    await run.answer('Allow Bash(touch b)?', 'YES\n');
    expect((await run.ended).code).toBe(0);
    expect(['a', 'b'].filter((name) => existsSync(shell.file(name)))).toEqual(['b']);
  });

  test('what was typed before a question does not answer it', async () => {
    const shell = new Shell();
    const run = shell.startOnTerminal('ask', 'run touch a\nrun touch b');
    await run.answer('Allow Bash(touch a)?', 'y\ny\n');
    await run.answer('Allow Bash(touch b)?', 'n\n');
    await run.ended;
    expect(['a', 'b'].filter((name) => existsSync(shell.file(name)))).toEqual(['a']);
  });

  test('Ctrl-C at a question stops the turn, and allows nothing', async () => {
    const shell = new Shell();
    const run = shell.startOnTerminal('ask', 'run touch a');
    await run.answer('[y/N]', `y${CTRL_C}`);
    expect(await run.ended).toMatchObject({
      code: 1,
      stdout: expect.stringMatching('was stopped'),
    });
    expect(await shell.patchesOf('tool.cancelled')).toHaveLength(1);
    expect(existsSync(shell.file('a'))).toBe(false);
  });

  test('the end of input denies this request and the next', async () => {
    const shell = new Shell();
    const run = shell.startOnTerminal('ask', 'run touch a\nrun touch b');
    await run.answer('[y/N]', CTRL_D);
    expect((await run.ended).code).toBe(0);
    expect(await shell.patchesOf('tool.denied')).toHaveLength(2);
  });

  test.each(['1', '2'])(
    'sign-in method %s is offered, and the message sent again',
    async (number) => {
      const shell = new Shell('--signed-out');
      const run = shell.startOnTerminal('ask', '--yes', 'write a.txt new\nsay Done');
      await run.answer('Sign in by which number?', `${number}\n`);
      expect(await run.ended).toMatchObject({ code: 0, stdout: expect.stringContaining('Done') });
      expect(existsSync(shell.file('a.txt'))).toBe(true);
      expect(shell.prompts).toHaveLength(1);
    },
  );
});
