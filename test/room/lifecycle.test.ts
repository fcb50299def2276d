import { execFileSync } from 'node:child_process';
import { mkdirSync, rmSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { isAlive } from '../support/alive';
import { Chat, Site, until, viewOf } from '../support/room';
import { sessionsSeen } from '../support/scripted-agent';
import { makeRepository, Member, teamOf } from '../support/team';

/** An agent that has answered once. */
async function veteran(site = new Site('--tools')) {
  const [ada] = await teamOf(site, 'Ada');
  const chat = await ada.start();
  await chat.ask('say Hello.');
  return { site, ada, chat, room: ada.room };
}

describe('adding an agent', () => {
  test('starts an active one, now and at each launch, and never a passive one', async () => {
    const site = new Site();
    const [passive] = await teamOf(site, 'Passive');
    const active = await Member.add(passive.room, 'Active', { activation: 'active' });
    await expect.poll(() => active.view.presence).toBe('idle');
    await passive.edit({ description: 'Still passive' });
    expect(passive.view).toMatchObject({ presence: 'stopped', conversations: [] });
    await active.room.close();

    const room = await site.open();
    await room.run({ type: 'launch' });
    await expect
      .poll(() => viewOf(room).agents.map(({ presence }) => presence))
      .toEqual(['stopped', 'idle']);
  });

  test.each([
    [{ name: ' \n' }, 'needs a name'],
    [{ folder: 'nowhere' }, 'nowhere does not exist'],
    [{ type: 'hal' }, '"hal"'],
    [{ persona: 'Poet' }, 'Unknown persona "Poet"'],
    [{ avatar: 'abc' }, 'one emoji'],
  ])('refuses %j, and names the cause', async (details, cause) => {
    const room = await new Site().open();
    await expect(Member.add(room, 'Ada', details)).rejects.toThrow(cause);
    expect(viewOf(room).agents).toEqual([]);
  });

  test('in a new worktree runs it on a branch of its own', async () => {
    const site = new Site();
    makeRepository(site);
    const room = await site.open();
    const ada = await Member.add(room, 'Ada', {}, { branch: 'fix/login' });
    await ada.start();

    const worktree = `${site.folder}-fix-login`;
    expect(sessionsSeen(site.agentState)).toMatchObject([{ cwd: worktree }]);
    const branch = execFileSync('git', ['branch', '--show-current'], { cwd: worktree });
    expect(branch.toString().trim()).toBe('fix/login');
    for (const bad of ['fix/login', '--force', 'a..b']) {
      await expect(Member.add(room, 'Bob', {}, { branch: bad })).rejects.toThrow(
        /already exists|not a valid branch name/,
      );
    }
    expect(viewOf(room).agents).toHaveLength(1);
  });
});

describe('an edit', () => {
  test('of what describes an agent leaves it running', async () => {
    const { site, ada, chat } = await veteran();
    await ada.edit({
      name: 'Grace',
      avatar: '🦉',
      description: 'Reads',
      capabilities: ['Review', 'review'],
      cost: 'low',
      activation: 'active',
      startupPrompt: { kind: 'custom', text: 'say Later.' },
    });
    await chat.ask('say Still here.');
    expect(ada.view).toMatchObject({
      name: 'Grace',
      capabilities: ['review'],
      current: chat.scope,
    });
    expect(site.pids).toHaveLength(1);
  });

  test.each([{ persona: 'Tester' }, { folder: 'sub' }])('%j restarts it afresh', async (change) => {
    const { site, ada, chat } = await veteran();
    mkdirSync(site.file('sub'));
    await ada.edit(change);
    await expect.poll(() => site.pids).toHaveLength(2);
    expect(isAlive(site.pids[0])).toBe(false);
    expect(ada.view.conversations).toHaveLength(2);
    expect(ada.view.current).not.toBe(chat.scope);
  });

  test('does not start an agent that is stopped', async () => {
    const { site, ada } = await veteran();
    await ada.run('deactivateAgent');
    await ada.edit({ persona: 'Tester' });
    expect(ada.view.presence).toBe('stopped');
    expect(site.pids).toHaveLength(1);
  });
});

describe('a restart', () => {
  test('keeps the conversation and its session', async () => {
    const { site, ada, chat, room } = await veteran();
    expect(await room.run({ type: 'restartAgent', agent: ada.id })).toEqual({ scope: chat.scope });
    await chat.ask('say Again.');
    expect(site.pids).toHaveLength(2);
    expect(site.prompts[1].sessionId).toBe(site.prompts[0].sessionId);
  });

  test('begins a new one if asked, or if conversations are not restored', async () => {
    const { site, ada, chat, room } = await veteran();
    const fresh = await room.run({ type: 'restartAgent', agent: ada.id, isFresh: true });
    await (await Chat.watch(room, fresh.scope)).ask('say Second.');
    site.settings['quipu.restoreConversations'] = false;
    const third = await room.run({ type: 'restartAgent', agent: ada.id });
    expect(new Set([chat.scope, fresh.scope, third.scope]).size).toBe(3);
  });
});

test('the startup prompt opens a fresh conversation, and never a resumed one', async () => {
  const site = new Site();
  site.settings['quipu.prompts'] = [{ name: 'Hello', text: 'say {{agent.name}}[{{clipboard}}]' }];
  const room = await site.open();
  const ada = await Member.add(room, 'Ada', {
    startupPrompt: { kind: 'library', prompt: 'Hello' },
  });
  const chat = await ada.start();
  await expect.poll(() => chat.endings).toHaveLength(1);
  expect(chat.rows.slice(0, 2)).toMatchObject([{ from: 'Startup prompt' }, { text: 'Ada[]' }]);

  await room.run({ type: 'restartAgent', agent: ada.id });
  await chat.ask('say Resumed.');
  expect(site.prompts.map(({ blocks }) => blocks[0])).toEqual(['say Ada[]', 'say Resumed.']);
});

test.each([
  ['its first start', { type: 'startAgent' }],
  ['a restart with a new conversation', { type: 'restartAgent', isFresh: true }],
] as const)('a startup prompt reaches an empty conversation at %s', async (_, command) => {
  const site = new Site();
  const [ada] = await teamOf(site, 'Ada');
  const { room, id: agent } = ada;
  const { scope } = await room.run({ type: 'newConversation', agent });
  await ada.edit({ startupPrompt: { kind: 'custom', text: 'say In {{workspace}}.' } });

  await room.run({ ...command, agent });
  await room.run({ type: 'startAgent', agent });
  await (await Chat.watch(room, scope)).ask('say Next.');

  const startup = `say In ${path.basename(site.folder)}.`;
  expect(site.prompts.map(({ blocks }) => blocks[0])).toEqual([startup, 'say Next.']);
  expect(ada.view.conversations).toHaveLength(1);
});

test('a startup prompt is not sent to a running agent, nor where it was waived', async () => {
  const site = new Site();
  const [ada] = await teamOf(site, 'Ada');
  const { room, id: agent } = ada;
  const running = await ada.start();
  await ada.edit({ startupPrompt: { kind: 'custom', text: 'say Begun.' } });
  await room.run({ type: 'startAgent', agent });
  await running.ask('say One.');

  const { scope } = await room.run({ type: 'newConversation', agent, skipsStartup: true });
  await room.run({ type: 'startAgent', agent });
  await (await Chat.watch(room, scope)).ask('say Two.');

  expect(site.prompts.map(({ blocks }) => blocks[0])).toEqual(['say One.', 'say Two.']);
});

test('a deactivated active agent stays stopped under the next holder, until it is started', async () => {
  const site = new Site();
  const first = await site.open();
  const ada = await Member.add(first, 'Ada', { activation: 'active' });
  await Member.add(first, 'Bob', { activation: 'active' });
  const { scope } = await ada.start();
  await ada.run('deactivateAgent');
  await ada.edit({ description: 'Resting' });
  await first.close();

  async function launched(...presences: string[]) {
    const room = await site.open();
    await room.run({ type: 'launch' });
    await expect.poll(() => viewOf(room).agents.map(({ presence }) => presence)).toEqual(presences);
    return room;
  }

  const second = await launched('stopped', 'idle');
  await (await Chat.watch(second, scope)).ask('say Awake.');
  await second.close();
  await launched('idle', 'idle');
});

test('instructions and persona go once to each process, and again on Register', async () => {
  const site = new Site('--tools');
  site.settings['quipu.personas'] = { Poet: 'Answer in verse.' };
  const ada = await Member.add(await site.open(), 'Ada', { persona: 'Poet' });
  const chat = await ada.start();
  expect(site.prompts).toEqual([]);
  await chat.ask('say One.');
  await chat.ask('say Two.');
  await ada.run('registerAgent');
  await expect.poll(() => chat.endings).toHaveLength(3);

  const briefed = site.prompts.map(({ blocks }) => /You are "Ada"[^]*in verse/.test(blocks.join()));
  expect(briefed).toEqual([true, false, true]);
});

test('companions follow their agent in the list, to another folder, and off the team', async () => {
  const site = new Site();
  const [ada, bob] = await teamOf(site, 'Ada', 'Bob');
  const { room } = ada;
  const aide = await Member.add(room, 'Aide', {}, { companionOf: ada.id });
  const names = () => viewOf(room).agents.map(({ name }) => name);
  expect(names()).toEqual(['Ada', 'Aide', 'Bob']);
  await room.run({ type: 'orderAgents', agents: [bob.id, ada.id] });
  expect(names()).toEqual(['Bob', 'Ada', 'Aide']);
  await expect(Member.add(room, 'X', {}, { companionOf: aide.id })).rejects.toThrow('a companion');

  mkdirSync(site.file('sub'));
  await ada.edit({ folder: 'sub' });
  expect(aide.view.folder).toBe(site.file('sub'));

  await aide.start();
  await ada.run('deactivateAgent');
  expect(aide.view.presence).toBe('stopped');
  await ada.run('removeAgent');
  expect(names()).toEqual(['Bob']);
});

test('removing an agent ends its turn and its process, and keeps its history', async () => {
  const { site, ada, chat, room } = await veteran();
  const turn = await chat.send('run touch made');
  await chat.request();
  await ada.run('removeAgent');
  expect(await chat.ending(turn)).toMatchObject({ outcome: 'stopped' });
  expect(isAlive(site.pids[0])).toBe(false);
  await expect.poll(() => chat.view).toMatchObject({ agents: [], approvals: [] });
  await expect(chat.send('say More.')).rejects.toThrow('Ada');
  await room.close();

  const again = new Member(await site.open(), ada.id);
  const kept = await Chat.watch(again.room, chat.scope);
  expect(kept.story).toContain('reply: Hello.');
  await again.run('restoreAgent');
  expect(await kept.ask('say Back.')).toMatchObject({ outcome: 'replied' });
});

test('an idle agent gives up its process, and resumes unnoticed', async () => {
  const site = new Site('--tools');
  site.settings['quipu.idleMinutes'] = 0;
  const { ada, chat, room } = await veteran(site);
  const seen = new Set<string>();
  room.watchRoom(({ agents }) => seen.add(agents[0].conversations[0].agent.state));

  site.settings['quipu.idleMinutes'] = 0.0001;
  await chat.ask('say Tired.');
  await expect.poll(() => chat.status.agent).toMatchObject({ isDozing: true });
  expect(isAlive(site.pids[0])).toBe(false);
  expect(ada.view.presence).toBe('idle');

  await chat.ask('say Awake.');
  expect(chat.story.slice(-3)).toEqual(['message: say Awake.', 'reply: Awake.', 'ending: replied']);
  expect(new Set(site.prompts.map(({ sessionId }) => sessionId)).size).toBe(1);
  expect([...seen]).toEqual(['ready']);
});

test('a new conversation makes the agent’s idle ones give up their processes', async () => {
  const { site, ada, chat, room } = await veteran();
  await room.run({ type: 'newConversation', agent: ada.id });
  await expect.poll(() => chat.status.agent).toMatchObject({ isDozing: true });
  expect(isAlive(site.pids[0])).toBe(false);
});

test('a missing folder stops that agent alone', async () => {
  const { site, chat, room } = await veteran();
  const folder = path.join(site.root, 'elsewhere');
  mkdirSync(folder);
  const bob = await Member.add(room, 'Bob', { folder });
  rmSync(folder, { recursive: true });
  await room.run({ type: 'startAgent', agent: bob.id });
  await until(() => bob.view.presence === 'error');
  expect(bob.view.conversations[0].agent).toMatchObject({
    obstacle: { message: `The folder ${folder} does not exist.` },
  });
  expect(await chat.ask('say Fine.')).toMatchObject({ outcome: 'replied' });
});

test('a fork shows the story so far, is primed with it, and goes its own way', async () => {
  const { site, ada, chat, room } = await veteran();
  const fork = await Member.add(room, 'Fork', {}, { forkOf: ada.id });
  const forked = await fork.start();
  await forked.ask('say Mine.');

  expect(forked.story.slice(0, 3)).toEqual([
    'message: say Hello.',
    'reply: Hello.',
    'notice: Forked from Ada.',
  ]);
  const [original, primed] = site.prompts;
  expect(primed.sessionId).not.toBe(original.sessionId);
  expect(primed.blocks.at(-1)).toContain('{"you":"Hello."}');
  expect(chat.story).toHaveLength(3);
});

test('a moved agent starts with its new room, in the session that it had', async () => {
  const { site, ada, room } = await veteran();
  await Member.add(room, 'Terminal', { type: 'shell' }, { companionOf: ada.id });
  await ada.run('deactivateAgent');
  const luggage = await room.run({ type: 'packAgent', agent: ada.id });

  const destination = new Site();
  Object.assign(destination.settings, site.settings);
  const visited = await destination.open();
  const { agent } = await visited.run({ type: 'unpackAgent', luggage });
  await visited.close();

  const moved = new Member(await destination.open(), agent);
  await moved.room.run({ type: 'launch' });
  await expect.poll(() => moved.view.presence).toBe('idle');
  const chat = await moved.chat();
  await chat.ask('say Arrived.');
  expect(chat.story.slice(1, 3)).toEqual([
    'reply: Hello.',
    `notice: Moved here from ${site.folder}.`,
  ]);
  expect(site.prompts[1].sessionId).toBe(site.prompts[0].sessionId);
  expect(chat.view.agents).toMatchObject([
    { name: 'Ada', folder: site.folder },
    { name: 'Terminal', companionOf: agent },
  ]);
});

test('a move says which images it has left behind', async () => {
  const [ada] = await teamOf(new Site('--controls'), 'Ada');
  const { room, id: agent } = ada;
  const chat = await ada.start();
  const image = { kind: 'image', name: 'a.png', mimeType: 'image/png', data: 'YQ==' } as const;
  const message = { scope: chat.scope, text: 'say Seen.', attachments: [image] };
  await chat.ending((await room.run({ type: 'send', ...message })).turn);

  const { conversation } = await room.run({ type: 'packAgent', agent });

  expect(conversation.rows).toMatchObject([
    { kind: 'message', attachments: [] },
    { kind: 'reply' },
    { kind: 'notice', text: 'The move left 1 image of this conversation behind.' },
  ]);
});

test('a type’s launch options go to each of its agents, and an agent’s own win', async () => {
  const site = new Site();
  site.settings['quipu.agentOptions'] = { demo: '--model instant --effort high' };
  const room = await site.open();
  async function choicesOf(options?: string) {
    const chat = await (await Member.add(room, 'Demo', { type: 'demo', options })).start();
    return chat.status.agent.controls.pickers.map(({ current }) => current);
  }

  expect(await choicesOf()).toEqual(expect.arrayContaining(['instant', 'high']));
  expect(await choicesOf('--effort low')).toEqual(expect.arrayContaining(['instant', 'low']));

  site.settings['quipu.agentOptions'] = { demo: '--yolo' };
  const refused = await Member.add(room, 'Demo', { type: 'demo', activation: 'active' });
  const chat = await refused.chat();
  await expect
    .poll(() => chat.status.agent.obstacle?.message)
    .toMatch(/The setting quipu.agentOptions.demo is wrong.*--yolo/);
});

test('launch options for a type that does not exist are warned of', async () => {
  const site = new Site();
  site.settings['quipu.agentOptions'] = { claud: '--max-budget-usd 5', codex: '', scripted: '' };

  await (await site.chat()).ask('say Hello.');

  expect(site.warnings).toEqual([
    expect.stringMatching(/type "claud" in the setting quipu\.agentOptions.*Choose from .*claude/),
  ]);
});
