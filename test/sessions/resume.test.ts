import { rmSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { isAlive } from '../support/alive';
import { agentSaid, called, done, userSaid } from '../support/past-sessions';
import { Chat, viewOf } from '../support/room';
import { roomWithPast, SESSION } from './support';

const TALK = [
  userSaid('Remember the heron'),
  userSaid('It is grey.'),
  agentSaid('Let me ', 'one'),
  agentSaid('look.', 'one'),
  called({ kind: 'execute', rawInput: { command: 'ls' } }, 'heron.txt'),
  called({ kind: 'execute', rawInput: { command: 'make' }, status: 'in_progress' }),
  agentSaid('Found it.', 'two'),
  agentSaid('Anything else?', 'three'),
];

describe('resuming a session', () => {
  test('shows its history, which is no live call, under its title', async () => {
    const { site, resume } = await roomWithPast(() => TALK);

    const chat = await resume();

    expect(chat.story).toEqual([
      'message: Remember the heron\n\nIt is grey.',
      'reply: Let me look.',
      'tool: shell completed',
      'tool: shell abandoned',
      'reply: Found it.',
      'reply: Anything else?',
      expect.stringMatching(/^notice: 📥 Imported from scripted, session earlier\./),
    ]);
    expect(chat.tools[0].output).toBe('heron.txt');
    expect(chat.status).toMatchObject({ title: 'The heron', activity: 'idle' });
    const verbs = new Set((await site.records()).map(({ verb }) => verb));
    expect([...verbs]).toEqual(['agent.identity', 'scope.opened', 'scope.titled', 'row.inherited']);
    expect(site.pids.map(isAlive)).toEqual([false]);
  });

  test('goes on in it after a restart, behind the gate, and shows the history once', async () => {
    const { site, room, resume } = await roomWithPast(() => TALK);
    const { story } = await resume();
    await room.close();

    const chat = await site.chat();
    const turn = await chat.send('run touch made.txt');
    await chat.settle(await chat.request(), 'deny');
    await chat.ending(turn);

    expect(site.prompts[0].sessionId).toBe(SESSION);
    expect(site.prompts[0].blocks.join()).not.toContain('heron');
    const added = ['message: run touch made.txt', 'tool: shell denied', 'ending: replied'];
    expect(chat.story).toEqual([...story, ...added]);
  });

  test('primes the agent from the ledger if it has lost the session since', async () => {
    const { site, resume } = await roomWithPast(() => TALK);
    const chat = await resume();
    rmSync(path.join(site.agentState, SESSION));

    await chat.ask('Go on');

    expect(site.prompts[0].sessionId).not.toBe(SESSION);
    expect(site.prompts[0].blocks.join()).toContain('Remember the heron');
  });

  test('denies a call that the agent asks for as it replays, though the rules allow it', async () => {
    const rawInput = { command: 'ls' };
    const { site, resume } = await roomWithPast(() => [
      { asks: { toolCallId: 'late', title: 'ls', kind: 'execute', rawInput } },
    ]);
    site.settings['quipu.permissions'] = { allow: ['Bash(ls)'] };

    const chat = await resume();

    expect(chat.story[0]).toBe('reply: I was told reject_once.');
    expect(chat.view.approvals).toEqual([]);
  });

  test('gives a session one conversation, even when asked twice at once', async () => {
    const { site, room } = await roomWithPast(() => TALK);
    const resume = () => done(room.run({ type: 'resumeSession', sessionId: SESSION }));

    const both = await Promise.all([resume(), resume()]);

    const [{ scope }] = both;
    expect(both.map(({ isNew }) => isNew).sort()).toEqual([false, true]);
    expect(await resume()).toEqual({ scope, isNew: false });
    expect(site.pids).toHaveLength(2);
    expect(viewOf(room).agents[0].conversations).toMatchObject([{ scope }]);
    const { sessions } = await done(room.run({ type: 'listSessions' }));
    expect(sessions).toMatchObject([{ sessionId: SESSION, scope }]);
  });

  test('leads to the conversation that started the session', async () => {
    const { site, room } = await roomWithPast(() => []);
    const chat = await Chat.begin(room);
    await chat.ask('Hello');

    const [{ sessionId }] = site.prompts;
    const resumed = await done(room.run({ type: 'resumeSession', sessionId }));

    expect(resumed).toEqual({ scope: chat.scope, isNew: false });
  });

  test('takes the first message for a missing title, and says what it does not show', async () => {
    const rounds = Array.from({ length: 1002 }, (_, n) => [userSaid(`Q${n}`), agentSaid(`A${n}`)]);
    const { site, resume } = await roomWithPast(() => rounds.flat(), ' ');

    const chat = await resume();

    expect(chat.status?.title).toBe('Q0');
    const rows = (await site.records()).flatMap((record) =>
      record.verb === 'row.inherited' ? [record.patch.row] : [],
    );
    expect(rows).toHaveLength(2002);
    expect(rows.slice(0, 2)).toMatchObject([
      { text: 'Not shown: the first 4 rows.' },
      { text: 'Q2' },
    ]);
  });

  test('opens nothing when the agent fails to load the session', async () => {
    const { site, room } = await roomWithPast(() => TALK);
    rmSync(path.join(site.agentState, SESSION));

    expect(await room.run({ type: 'resumeSession', sessionId: SESSION })).toMatchObject({
      outcome: 'blocked',
      obstacle: { message: 'scripted failed: Session not found' },
    });
    expect(await site.records()).toEqual([]);
  });
});

test('a long output that is cut inside an emoji is imported and digested in whole characters', async () => {
  const output = `x${'🙂'.repeat(15_000)}x`;
  const { resume, digest } = await roomWithPast(() => [
    userSaid(output),
    called({ kind: 'execute', rawInput: { command: 'make' } }, output),
  ]);

  expect((await digest()).attachment.text).not.toContain('\\ud83d');
  expect((await resume()).tools[0].output).toMatch(/^x(🙂)+\n….*\n(🙂)+x$/u);
});
