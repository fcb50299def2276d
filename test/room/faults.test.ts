import { existsSync, renameSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { Site, until } from '../support/room';

describe('an agent that misbehaves', () => {
  it('by printing garbage is warned about, and the turn goes on', async () => {
    const site = new Site();
    const chat = await site.chat();

    await chat.ask('garbage', 'say fine');

    expect(chat.story.slice(1)).toEqual(['reply: fine', 'ending: replied']);
    expect(site.warnings.join()).toContain('this is not JSON');
  });

  it('by sending 50 MB fails the turn with that cause, and can go on', async () => {
    const chat = await new Site().chat();

    const ending = await chat.ask('say before', 'huge 50');

    expect(ending).toMatchObject({ outcome: 'failed', detail: expect.stringContaining('32 MB') });
    expect(chat.story).toContain('reply: before');
    expect((await chat.ask('say after')).outcome).toBe('replied');
  });

  it('by dying shows its command, exit code and stderr', async () => {
    const chat = await new Site().chat();

    expect((await chat.ask('die')).outcome).toBe('failed');

    await expect
      .poll(() => chat.status.agent)
      .toMatchObject({
        state: 'blocked',
        obstacle: {
          command: expect.stringContaining('main.mjs'),
          exit: expect.stringContaining('3'),
          stderr: expect.stringContaining('told to die'),
        },
      });
  });

  it('by answering with an error fails only that turn', async () => {
    const site = new Site();
    const chat = await site.chat();

    expect((await chat.ask('fail the model is overloaded')).detail).toContain('overloaded');
    expect((await chat.ask('hello')).outcome).toBe('replied');
    expect(site.pids).toHaveLength(1);
  });
});

describe('a signed-out agent', () => {
  it('offers its methods, and gets the message once signed in', async () => {
    const site = new Site('--signed-out');
    const chat = await site.chat();
    await chat.ask('say hello');
    expect(chat.status.agent).toMatchObject({
      obstacle: { kind: 'signedOut', methods: [{ id: 'token' }, { id: 'terminal' }] },
    });

    await chat.room.run({ type: 'signIn', scope: chat.scope, method: 'token' });
    await until(() => chat.endings.length === 2);

    expect(chat.story).toEqual([
      'message: say hello',
      'ending: failed',
      'notice: Trying the last message again.',
      'reply: hello',
      'ending: replied',
    ]);
  });
});

describe('a retry', () => {
  it('sends again all that was queued behind one obstacle', async () => {
    const site = new Site('--signed-out');
    const chat = await site.chat();
    await chat.send('say one');
    await chat.ask('say two');

    await chat.room.run({ type: 'signIn', scope: chat.scope, method: 'token' });
    await until(() => chat.endings.length === 4);

    expect(site.prompts.map(({ blocks }) => blocks)).toEqual([['say one'], ['say two']]);
  });
});

describe('a ledger that cannot be written', () => {
  it('refuses the Allow and ends the turn, and a later Allow resumes', async () => {
    const site = new Site();
    const chat = await site.chat();
    const turn = await chat.send('run echo ran > log.txt');
    const request = await chat.request();
    const journal = path.join(site.ledgerFolder, 'journal');

    renameSync(journal, `${journal}.away`);
    await expect(chat.settle(request, 'allow')).rejects.toThrow(/Cannot write .*journal/);
    expect(chat.view.trouble).toMatch(/Cannot write/);
    renameSync(`${journal}.away`, journal);

    expect((await chat.ending(turn)).outcome).toBe('failed');
    expect(existsSync(site.file('log.txt'))).toBe(false);
    await chat.settle(request, 'allow');
    await expect.poll(() => existsSync(site.file('log.txt'))).toBe(true);
    expect(chat.view.trouble).toBeUndefined();
  });
});

describe('a wrong setting', () => {
  it.each([
    ['quipu.defaultAgentType', 'cluade', /"cluade" in the setting quipu.defaultAgentType.*claude/],
    ['quipu.defaultAgentType', 7, /quipu.defaultAgentType is wrong.*expected string/],
    ['quipu.agentServers', ['scripted'], /quipu.agentServers is wrong/],
  ])('%s = %j is named', async (key, value, message) => {
    const site = new Site();
    site.settings[key] = value;
    const room = await site.open();

    await expect(room.run({ type: 'newConversation' })).rejects.toThrow(message);
  });

  it('in a launch command fails the turn, which Retry runs once it is mended', async () => {
    const site = new Site();
    const good = site.settings['quipu.agentServers'];
    site.settings['quipu.agentServers'] = { scripted: { command: 'node', args: '--acp' } };
    const chat = await site.chat();
    const { detail } = await chat.ask('say hello');
    expect(detail).toMatch(/quipu.agentServers.scripted.args is wrong.*expected array/);

    site.settings['quipu.agentServers'] = good;
    await chat.room.run({ type: 'retry', scope: chat.scope });

    await expect.poll(() => chat.story).toContain('reply: hello');
  });

  it('that names a missing program says which', async () => {
    const site = new Site();
    site.settings['quipu.agentServers'] = { scripted: { command: 'no-such-agent' } };
    const chat = await site.chat();

    expect((await chat.ask('hello')).detail).toContain('no-such-agent');
  });
});
