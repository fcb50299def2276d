import { describe, expect, it } from 'vitest';
import type { ShellRow } from '../../src/ledger/folds/rows';
import { isAlive } from '../support/alive';
import { Site, until, type Chat } from '../support/room';

async function start(chat: Chat, command: string) {
  const { shell } = await chat.room.run({ type: 'runShell', scope: chat.scope, command });
  return { shell, row: () => chat.rows.find(({ id }) => id === shell) as ShellRow | undefined };
}

async function run(chat: Chat, command: string) {
  const { row } = await start(chat, command);
  await until(() => row()?.end);
  return row();
}

describe('a command of the owner’s', () => {
  it('runs in the folder, starts no turn, and goes with the next prompt once', async () => {
    const site = new Site();
    const chat = await site.chat();

    const row = await run(chat, 'pwd; echo oops >&2; exit 3');
    expect(row).toMatchObject({ end: { outcome: 'exited', exitCode: 3 }, delivery: 'pending' });
    expect(row.output).toContain(site.folder);
    expect(row.output).toContain('oops');
    expect(site.prompts).toEqual([]);
    await chat.ask('say one');
    await chat.ask('say two');

    expect(site.prompts.map(({ blocks }) => blocks)).toEqual([
      ['say one', expect.stringMatching(/exit code was 3[^]*oops/)],
      ['say two'],
    ]);
    expect(chat.story[0]).toBe('shell: exited, sent');
  });

  it('still goes with it after a restart, or when the first prompt failed', async () => {
    const site = new Site();
    const before = await site.chat();
    await run(before, 'echo kept');
    await before.room.close();
    const chat = await site.chat();

    await chat.ask('fail Overloaded');
    await chat.ask('say again');

    expect(site.prompts.at(-1).blocks[1]).toContain('kept');
  });

  it('can be kept from the agent', async () => {
    const site = new Site();
    const chat = await site.chat();
    const { id } = await run(chat, 'echo private');

    await chat.room.run({ type: 'discardShell', scope: chat.scope, shell: id });
    await chat.ask('say hi');

    expect(site.prompts[0].blocks).toEqual(['say hi']);
  });

  it('streams its output, and cancelling ends all that it started', async () => {
    const chat = await new Site().chat();
    const { shell, row } = await start(chat, 'sleep 600 & echo "child $!"; wait');
    const [, child] = await until(() => /child (\d+)/.exec(row()?.output ?? ''));

    await chat.room.run({ type: 'discardShell', scope: chat.scope, shell });

    expect(isAlive(Number(child))).toBe(false);
    await expect.poll(() => chat.story).toEqual(['shell: cancelled, discarded']);
  });

  it('is interrupted when the room closes', async () => {
    const site = new Site();
    const before = await site.chat();
    await start(before, 'sleep 600');

    await before.room.close();

    expect((await site.chat()).story).toEqual(['shell: interrupted, discarded']);
  });

  it('keeps both ends of a flood, and says what it left out', async () => {
    const row = await run(await new Site().chat(), 'echo first; yes | head -c 1000000; echo last');

    expect(row.output.length).toBeLessThan(300_000);
    expect(row.output).toMatch(/first\n[^]*… 721,\d+ characters are left out …[^]*last\n$/);
  });

  it('names the cause when there is no shell, or no command', async () => {
    const site = new Site();
    Object.assign(site.env, { SHELL: site.file('no-such-shell') });
    const chat = await site.chat();

    expect((await run(chat, 'true')).end.detail).toContain('no-such-shell');
    await expect(start(chat, ' ')).rejects.toThrow('Write a command');
  });
});
