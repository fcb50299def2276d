import { describe, expect, it } from 'vitest';
import { isAlive } from '../support/alive';
import { Chat, Site, until } from '../support/room';

describe('a turn', () => {
  it('shows thoughts, plan, text and calls in the order they happened', async () => {
    const chat = await new Site().chat();

    await chat.ask(
      'think hm',
      'plan a,b',
      'say one',
      'sneak echo hi',
      'say two',
      'say !',
      'plan b',
    );

    expect(chat.story.slice(1)).toEqual([
      'thought: hm',
      'plan: b',
      'reply: one',
      'tool: shell completed',
      'reply: two!',
      'ending: replied',
    ]);
    expect(chat.tools[0].output).toContain('hi');
  });

  it('records each step with its cause', async () => {
    const site = new Site();
    const chat = await site.chat();

    const turn = await chat.send('run node --eval 1', 'say done');
    await chat.settle(await chat.request(), 'allow');
    await chat.ending(turn);

    const records = await site.records();
    const verbOf = new Map(records.map(({ hash, verb }) => [hash, verb]));
    const causes = records.map(({ verb, caused_by }) => [
      verb,
      caused_by.map((hash) => verbOf.get(hash)).sort(),
    ]);
    expect(Object.fromEntries(causes)).toEqual({
      'agent.identity': [],
      'scope.opened': ['agent.identity'],
      'channel.message': ['scope.opened'],
      'scope.titled': ['channel.message'],
      'turn.prompted': ['channel.message'],
      'session.started': ['turn.prompted'],
      'tool.requested': ['turn.prompted'],
      'tool.classified': ['tool.requested'],
      'tool.asked': ['tool.classified'],
      'tool.approved': ['tool.asked'],
      'tool.executed': ['tool.approved'],
      'turn.said': ['turn.prompted'],
      'turn.replied': ['tool.executed', 'turn.prompted'],
    });
  });

  it('streams text as additions, and records it in far fewer segments than chunks', async () => {
    const site = new Site();
    const chat = await site.chat();

    await chat.ask('stream 100');

    const words = Array.from({ length: 100 }, (_, index) => `word${index + 1} `).join('');
    const segments = (await site.records()).filter((record) => record.verb === 'turn.said');
    const additions = chat.changes.filter((change) => change.type === 'text');
    expect(chat.story[1]).toBe(`reply: ${words}`);
    expect(segments.map(({ patch }) => patch.text).join('')).toBe(words);
    expect(segments.length).toBeGreaterThan(2);
    expect(segments.length).toBeLessThan(additions.length);
  });

  it('gives a watcher that joins in mid-reply the same text', async () => {
    const chat = await new Site().chat();
    const turn = await chat.send('stream 60');
    await until(() => chat.story.join().includes('word10'));

    const late = await Chat.watch(chat.room, chat.scope);
    await Promise.all([chat.ending(turn), late.ending(turn)]);

    expect(late.rows).toEqual(chat.rows);
  });

  it('keeps the same words typed twice as two messages, titled by the first', async () => {
    const site = new Site();
    const chat = await site.chat();

    await chat.ask('hello');
    await chat.ask('hello');
    await chat.ask('goodbye');

    expect(site.prompts.map(({ blocks }) => blocks)).toEqual([['hello'], ['hello'], ['goodbye']]);
    expect(chat.status.title).toBe('hello');
  });

  it('queues a message that is sent during a turn', async () => {
    const chat = await new Site().chat();
    await chat.send('run node --eval 1');
    const request = await chat.request();

    const second = await chat.send('say second');
    await until(() => chat.rows.find((row) => row.kind === 'message' && row.isQueued));
    await chat.settle(request, 'allow');
    await chat.ending(second);

    expect(chat.story).toEqual([
      'message: run node --eval 1',
      'tool: shell completed',
      'ending: replied',
      'message: say second',
      'reply: second',
      'ending: replied',
    ]);
  });

  it('says when a reply was cut short', async () => {
    const chat = await new Site().chat();

    expect((await chat.ask('end max_tokens')).detail).toMatch(/length limit/);
  });

  it('refuses an empty message and an unknown conversation', async () => {
    const chat = await new Site().chat();

    await expect(chat.send(' \n')).rejects.toThrow('The message is empty.');
    await expect(chat.room.run({ type: 'send', scope: 'nope', text: 'hi' })).rejects.toThrow(
      'no conversation "nope"',
    );
  });
});

describe('Stop', () => {
  it('ends the turn, keeps the partial reply, and leaves the agent ready', async () => {
    const site = new Site();
    const chat = await site.chat();
    const turn = await chat.send('say partial', 'wait', 'say never');
    await until(() => chat.story.includes('reply: partial'));

    await chat.stop();
    await chat.ending(turn);
    await chat.ask('say again');

    expect(chat.story.slice(1, 3)).toEqual(['reply: partial', 'ending: stopped']);
    expect(site.pids).toHaveLength(1);
  });

  it('ends an agent that does not obey, and the conversation goes on in its session', async () => {
    const site = new Site();
    const chat = await site.chat();
    const turn = await chat.send('say stuck', 'hang');
    await until(() => chat.story.includes('reply: stuck'));

    await chat.stop();

    expect((await chat.ending(turn)).outcome).toBe('stopped');
    expect((await chat.ask('say back')).outcome).toBe('replied');
    expect(isAlive(site.pids[0])).toBe(false);
    expect(site.prompts[1].sessionId).toBe(site.prompts[0].sessionId);
  });

  it('cancels a start that hangs', async () => {
    const site = new Site('--slow-start');
    const chat = await site.chat();
    const turn = await chat.send('hello');
    await until(() => site.pids.length > 0);
    expect(chat.status.agent).toMatchObject({ state: 'starting' });

    await chat.stop();

    expect((await chat.ending(turn)).outcome).toBe('stopped');
    expect(chat.status.agent).toEqual({ state: 'stopped' });
    expect(isAlive(site.pids[0])).toBe(false);
  });
});

describe('closing', () => {
  it('an agent ends its whole process tree and what was queued for it', async () => {
    const site = new Site();
    const chat = await site.chat();
    await chat.send('child', 'hang');
    const child = await until(() => /reply: child (\d+)/.exec(chat.story.join())?.[1]);
    const queued = await chat.send('say never');

    await chat.room.run({ type: 'closeAgent', scope: chat.scope, place: 'panel' });

    expect([...site.pids, Number(child)].filter(isAlive)).toEqual([]);
    expect((await chat.ending(queued)).detail).toMatch(/never got it/);
    expect(chat.endings.map((row) => row.outcome)).toEqual(['stopped', 'stopped']);
  });

  it('happens to an idle process when its agent starts a new conversation', async () => {
    const site = new Site();
    const chat = await site.chat();
    await chat.ask('hello');

    await chat.room.run({ type: 'newConversation' });

    await expect.poll(() => isAlive(site.pids[0])).toBe(false);
    expect(chat.view.agents.map((agent) => agent.conversations.length)).toEqual([2]);
  });
});
