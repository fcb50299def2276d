import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { isAlive } from '../support/alive';
import { Site, until } from '../support/room';

/** Runs the lines in another process, and kills it once the ledger holds `sign`. */
async function crashAt(site: Site, sign: string, ...lines: string[]) {
  const holder = site.sendElsewhere(...lines);
  await until(async () => JSON.stringify(await site.records()).includes(sign));
  holder.kill('SIGKILL');
  await once(holder, 'exit');
}

describe('after a kill', () => {
  it('the partial reply is there, and the session goes on without duplicates', async () => {
    const site = new Site();
    await crashAt(site, 'word60 ', 'stream 100000');

    const chat = await site.chat();
    await chat.ask('say more');

    expect(chat.story).toEqual([
      'message: stream 100000',
      expect.stringMatching(/^reply: word1 word2 .* word60 /),
      'ending: interrupted',
      'message: say more',
      'reply: more',
      'ending: replied',
    ]);
    expect(site.prompts[1]).toMatchObject({
      sessionId: site.prompts[0].sessionId,
      blocks: ['say more'],
    });
  });

  it('what the agent left running is ended', async () => {
    const site = new Site();
    await crashAt(site, 'turn.said', 'child', 'hang');
    const child = Number(/child (\d+)/.exec(JSON.stringify(await site.records()))[1]);
    expect(isAlive(child)).toBe(true);

    await site.open();

    expect(isAlive(child)).toBe(false);
  });

  it('the scratch folder of its file watcher is removed', async () => {
    const site = new Site();
    const scratch = path.join(site.ledgerFolder, '..', 'scratch');
    const barriers = () => readdirSync(scratch).filter((name) => name.startsWith('barrier-'));
    const holder = site.sendElsewhere('hang');
    await until(() => existsSync(scratch) && barriers().length > 0);
    holder.kill('SIGKILL');
    await once(holder, 'exit');

    await site.open();

    expect(barriers()).toEqual([]);
  });

  it('a request is still open, and Allow grants that call once', async () => {
    const site = new Site();
    const step = 'run echo ran >> log.txt';
    await crashAt(site, 'tool.asked', step, step);
    const chat = await site.chat();
    expect(chat.story.slice(1)).toEqual(['tool: shell waiting', 'ending: interrupted']);
    expect(chat.status).toMatchObject({ activity: 'waiting', agent: { state: 'stopped' } });

    await chat.settle(chat.view.approvals[0].id, 'allow');

    await expect
      .poll(() => chat.story.slice(3))
      .toEqual([
        'notice: Resuming with the call that you allowed.',
        'tool: shell completed',
        'tool: shell waiting',
      ]);
    expect(readFileSync(site.file('log.txt'), 'utf8').match(/ran/g)).toHaveLength(1);
  });

  it('Allow does not cover another call', async () => {
    const site = new Site();
    await crashAt(site, 'tool.asked', 'write notes.txt new');
    const chat = await site.chat();
    // The same step now makes another diff, since the file has appeared.
    writeFileSync(site.file('notes.txt'), 'typed by the owner');

    await chat.settle(chat.view.approvals[0].id, 'allow');

    await expect.poll(() => chat.tools.map((row) => row.status)).toEqual(['abandoned', 'waiting']);
    expect(readFileSync(site.file('notes.txt'), 'utf8')).toBe('typed by the owner');
  });

  it('nor an edit whose text was not kept, since it cannot be told from another', async () => {
    const site = new Site();
    site.settings['quipu.permissions'] = { deny: ['Read(plan.txt)'] };
    await crashAt(site, 'tool.asked', 'write plan.txt new');
    const chat = await site.chat();

    await chat.settle(chat.view.approvals[0].id, 'allow');

    await expect.poll(() => chat.tools.map((row) => row.status)).toEqual(['abandoned', 'waiting']);
    expect(existsSync(site.file('plan.txt'))).toBe(false);
  });

  it('a request gives way when the agent makes the same call again', async () => {
    const site = new Site();
    const step = 'run echo ran >> log.txt';
    await crashAt(site, 'tool.asked', step);
    const chat = await site.chat();
    const [old] = chat.view.approvals;

    const turn = await chat.sendFromTerminal(step);
    const again = await until(() => chat.tools[1]?.approval);
    expect(await chat.settle(old.id, 'allow')).toMatchObject({ isStale: true });
    await chat.settle(again.id, 'deny');
    await chat.ending(turn);
    await chat.ask('say next');

    expect(existsSync(site.file('log.txt'))).toBe(false);
  });

  it('Stop takes back an Allow whose turn is still queued', async () => {
    const site = new Site();
    await crashAt(site, 'tool.asked', 'run echo ran >> log.txt');
    const chat = await site.chat();
    const turn = await chat.sendFromTerminal('say busy', 'wait');
    await until(() => chat.story.includes('reply: busy'));

    await chat.settle(chat.view.approvals[0].id, 'allow');
    await chat.stop();
    await chat.ending(turn);
    await chat.ask('say next');

    expect(site.prompts).toHaveLength(3);
  });

  it('Allow still holds when its turn has to be tried again', async () => {
    const site = new Site();
    await crashAt(site, 'tool.asked', 'run echo ran >> log.txt');
    const servers = site.settings['quipu.agentServers'];
    site.settings['quipu.agentServers'] = { scripted: { command: 'no-such-agent' } };
    const chat = await site.chat();
    await chat.settle(chat.view.approvals[0].id, 'allow');
    await until(() => chat.story.includes('ending: failed'));

    site.settings['quipu.agentServers'] = servers;
    await chat.room.run({ type: 'retry', scope: chat.scope });

    await expect.poll(() => chat.tools[1]?.status).toBe('completed');
  });

  it('Deny settles the request and starts nothing', async () => {
    const site = new Site();
    await crashAt(site, 'tool.asked', 'run echo ran > log.txt');
    const chat = await site.chat();

    await chat.settle(chat.view.approvals[0].id, 'deny');
    await chat.ask('say next');

    expect(chat.tools.map((row) => row.status)).toEqual(['denied']);
    expect(site.prompts).toHaveLength(2);
    expect(existsSync(site.file('log.txt'))).toBe(false);
  });
});

describe('after closing', () => {
  it('the whole reply so far, the open request and the queued message are there', async () => {
    const site = new Site();
    const before = await site.chat();
    await before.send('say one', 'say two', 'run node --eval 1');
    await before.request();
    await before.send('say queued');

    await before.room.close();
    const chat = await site.chat();

    expect(site.pids.filter(isAlive)).toEqual([]);
    expect(chat.story.slice(1)).toEqual([
      'reply: onetwo',
      'tool: shell waiting',
      'message: say queued',
      'ending: interrupted',
      'ending: interrupted',
    ]);
    expect(chat.view.approvals).toHaveLength(1);
    await expect(before.send('hello')).rejects.toThrow('is closed');
  });
});

describe('an agent that has forgotten the session', () => {
  async function forgetful() {
    const site = new Site('--forget');
    const before = await site.chat();
    await before.ask('say The password is quince.', 'sneak echo forty-two');
    await before.room.close();
    return { site, chat: await site.chat() };
  }

  it('is primed from the ledger, once, after what the user typed', async () => {
    const { site, chat } = await forgetful();

    await chat.ask('what was it?');
    await chat.ask('thanks');

    const [first, primed, next] = site.prompts;
    expect(primed.sessionId).not.toBe(first.sessionId);
    expect(primed.blocks[0]).toBe('what was it?');
    expect(primed.blocks[1]).toContain('{"you":"The password is quince."}');
    expect(primed.blocks[1]).toContain('Bash(echo forty-two)');
    expect(primed.blocks[1]).not.toContain('what was it?');
    expect(next.blocks).toEqual(['thanks']);
    expect(chat.story.filter((row) => row.includes('no longer has'))).toHaveLength(1);
  });

  it('is primed again if that prompt failed', async () => {
    const { site, chat } = await forgetful();

    await chat.ask('fail overloaded');
    await chat.ask('what was it?');

    expect(site.prompts[2].blocks[1]).toContain('quince');
  });

  it('gets the newest part of a long conversation, and is told so', async () => {
    const { site, chat } = await forgetful();
    for (let turn = 1; turn <= 5; turn++) {
      await chat.ask(`say part${turn} ${'x'.repeat(7000)}`);
    }
    await chat.room.close();

    await (await site.chat()).ask('and now?');

    const primer = site.prompts.at(-1).blocks[1];
    expect(primer).toContain('part5');
    expect(primer).toContain('Earlier messages are left out');
    expect(primer).toContain('{"user":"say The password');
    expect(primer).not.toContain('part1');
    expect(primer.length).toBeLessThanOrEqual(48_000);
  });
});
