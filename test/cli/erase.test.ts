import { watch, writeFileSync } from 'node:fs';
import { describe, expect, it, onTestFinished } from 'vitest';
import { faultsOf, filesHolding, SECRET } from '../support/erasure';
import { Chat } from '../support/room';
import { Shell, type Outcome } from './shell';

async function leak(): Promise<Shell> {
  const shell = new Shell();
  await shell.quipu('ask', `The key is ${SECRET}`);
  return shell;
}

function eraseText(shell: Shell, text: string, ...flags: string[]): Promise<Outcome> {
  const run = shell.start('erase', '--text', ...flags);
  run.child.stdin.end(`${text}\n`);
  return run.ended;
}

describe('quipu erase', () => {
  it('erases a text from stdin while a window holds the room, and never prints it', async () => {
    const shell = new Shell();
    const chat = await Chat.begin(await shell.join());
    await chat.ask(`The key is ${SECRET}`);

    const { code, stdout, stderr } = await eraseText(shell, SECRET, '--yes', '--trace');

    expect({ code, stdout }).toEqual({ code: 0, stdout: 'Erased the content of 4 records.\n' });
    expect(stderr).toContain('Quipu cannot reach');
    expect(stderr).not.toContain('sk-live');
    await expect.poll(() => chat.story).toContain('message: The key is [erased]');
    expect(filesHolding(shell.home)).toEqual([]);
    expect(await shell.quipu('verify')).toMatchObject({ code: 0 });
    expect((await shell.quipu('timeline')).stdout).toMatch(
      /Owner +erases the content of [0-9a-f]{10} \(channel\.message\)/,
    );
  });

  it.each(['journal', 'erasing', 'ledger.sqlite'])(
    'that is killed as it writes %s is whole or not at all',
    async (file) => {
      const shell = await leak();
      const run = shell.start('erase', '--text', '--yes');
      const watcher = watch(shell.ledgerFolder, (_, name) => {
        if (name?.startsWith(file)) {
          run.child.kill('SIGKILL');
        }
      });
      onTestFinished(() => watcher.close());
      run.child.stdin.end(SECRET);
      await run.ended;

      await (await shell.open()).close();

      const isRecorded = (await shell.records()).some(({ verb }) => verb === 'record.erased');
      expect(filesHolding(shell.home).length === 0).toBe(isRecorded);
      expect(await faultsOf(shell)).toEqual([]);
    },
  );

  it('erases a record by the start of its hash, once the owner agrees', async () => {
    const shell = await leak();
    const { hash } = (await shell.timeline()).find(({ verb }) => verb === 'channel.message');
    for (const [answer, code] of Object.entries({ n: 1, y: 0 })) {
      expect(filesHolding(shell.home)).not.toEqual([]);
      const run = shell.startOnTerminal('erase', hash.slice(0, 10));
      await run.answer('Erase this for good? [y/N]', `${answer}\n`);
      expect(await run.ended).toMatchObject({ code });
    }
    expect(filesHolding(shell.home)).toEqual([]);
    expect(await shell.patchesOf('channel.message')).toEqual([null]);
  });

  it('does not show a text that is pasted on a terminal, and takes all its lines', async () => {
    const shell = await leak();
    const run = shell.startOnTerminal('erase', '--text');
    await run.answer('Text to erase:', `A first line\r${SECRET}`);
    await run.answer('[y/N]', 'y\n');
    expect(await run.ended).toMatchObject({ code: 0 });
    expect(run.stdout).not.toContain('sk-live');
    expect(filesHolding(shell.home)).toEqual([]);
  });

  it('holds against an older export, and travels with a newer one', async () => {
    const [shell, other] = [await leak(), new Shell()];
    const [older, newer] = [shell.file('older.jsonl'), shell.file('newer.jsonl')];
    writeFileSync(older, (await shell.quipu('export')).stdout);
    await eraseText(shell, SECRET, '--yes');
    writeFileSync(newer, (await shell.quipu('export')).stdout);

    expect(await other.quipu('import', newer)).toMatchObject({ code: 0 });
    for (const each of [shell, other]) {
      expect(await each.quipu('import', older)).toMatchObject({ code: 0 });
    }

    for (const each of [shell, other]) {
      expect(filesHolding(each.home)).toEqual([]);
      expect(await faultsOf(each)).toEqual([]);
    }
  });

  it('erases nothing unasked, in a dry run, for an agent, or from an argument', async () => {
    const shell = await leak();
    const before = await shell.timeline();
    const failure = (code: number, text: string) => ({
      code,
      stderr: expect.stringContaining(text),
    });

    expect(await eraseText(shell, SECRET)).toMatchObject(failure(1, 'Add --yes'));
    expect(await eraseText(shell, 'not there', '--yes')).toMatchObject(failure(1, 'No record'));
    expect(await eraseText(shell, SECRET, '--dry-run', '--yes')).toMatchObject({
      code: 0,
      stdout: expect.stringContaining('channel.message'),
    });
    const misuse = await shell.quipu('erase', SECRET);
    expect(misuse).toMatchObject(failure(2, '--text'));
    expect(misuse.stderr).not.toContain(SECRET);
    shell.variables.QUIPU_AGENT = 'ada';
    expect(await eraseText(shell, SECRET, '--yes')).toMatchObject(failure(1, 'may not act'));
    expect(await shell.timeline()).toEqual(before);
  });
});

it('--conversation erases all of the conversation that a record is in', async () => {
  const shell = new Shell();
  await shell.quipu('ask', `say ${SECRET}`);
  const { hash } = (await shell.records()).find(({ verb }) => verb === 'turn.replied');

  const { code, stderr } = await shell.quipu('erase', '--yes', '--conversation', hash);

  expect(stderr).toMatch(/The conversation is "say [^]*It takes .*1 message/);
  expect(code).toBe(0);
  expect(filesHolding(shell.home)).toEqual([]);
});
