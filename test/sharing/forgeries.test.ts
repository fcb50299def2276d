import { existsSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { partOf } from '../../src/ledger/artifacts';
import { sha256 } from '../../src/ledger/hash';
import type { Identity } from '../../src/ledger/identity';
import { memberArtifact } from '../../src/ledger/members/patches';
import { claimOf, type Entry } from '../../src/ledger/record';
import { exchange, forge, Peer, sharedPeers, stranger, type Forgery } from '../support/peers';
import { Chat, Site, until } from '../support/room';
import { agentPids, scriptedServer } from '../support/scripted-agent';
import { useTool } from '../support/team';

const FORGERS: Record<string, (victim: Peer, member: Peer) => Identity | Promise<Identity>> = {
  'a stranger': () => stranger(),
  'a member who is an owner': (_, member) => member.identity,
  'this home’s own key, replayed': (victim) => victim.identity,
};

/** A malformed one would change nothing for the wrong reason. */
function forgeAll(identity: Identity, forgeries: Forgery[]): Entry[] {
  const entries = forgeries.map((each) => forge(identity, each));
  expect(entries.filter((entry) => !claimOf(entry))).toEqual([]);
  return entries;
}

/** What a forger would like to change. Watching anew reads it all from the store. */
async function standing({ room, view }: Peer, scope: string) {
  const { agents, formerAgents, approvals, watches, remembered, members } = view;
  const team = [...agents, ...formerAgents].map(({ name, status, conversations }) => ({
    name,
    status,
    titles: conversations.map(({ title }) => title),
  }));
  const { rows } = await Chat.watch(room, scope);
  return { team, approvals, watches, remembered, members, rows };
}

function intrusionsInto(scope: string, turn: string, agent: string, start: Entry): Forgery[] {
  const inside = { channel: scope };
  const rewind = {
    to: { time: start.time, hash: start.hash },
    from: { time: Date.now(), hash: start.hash },
    reason: 'message',
  };
  const identity = { id: agent, name: 'Mallory', type: 'scripted' };
  const said = { verb: 'turn.said', patch: { offset: 0, text: 'Injected' } };
  return [
    { ...inside, ...said, artifact: partOf(turn, 'text', 1), time: start.time },
    { ...said, artifact: partOf(turn, 'text', 7), channel: 'elsewhere' },
    { ...inside, verb: 'channel.message', artifact: 'turn:new', patch: { text: 'Injected' } },
    { ...inside, verb: 'turn.replied', artifact: turn, patch: { stopReason: 'refusal' } },
    { ...inside, verb: 'scope.titled', artifact: `scope:${scope}`, patch: { title: 'Injected' } },
    {
      ...inside,
      verb: 'frontier.rewind',
      artifact: 'rewind:1',
      patch: { ...rewind, movesConversation: true },
    },
    // Dated before the true ones, to claim what they begin.
    { ...inside, verb: 'scope.opened', artifact: `scope:${scope}`, patch: { agent }, time: 1 },
    { verb: 'channel.message', artifact: turn, patch: { text: 'Mine' }, channel: 'own', time: 1 },
    { verb: 'agent.identity', artifact: `agent:${agent}`, patch: identity, time: 1 },
    { verb: 'agent.identity', artifact: 'agent:other', patch: identity },
    { verb: 'agent.removed', artifact: `agent:${agent}`, patch: {} },
    { verb: 'status.set', artifact: `status:${agent}`, patch: { status: 'Injected' } },
  ];
}

async function startOf({ ledger }: Peer, channel: string): Promise<Entry> {
  return (await ledger.store.query({ channel, limit: 1 }))[0];
}

describe.each(Object.entries(FORGERS))('records forged by %s', (_, forgerOf) => {
  test('approve nothing, arm nothing, and leave a conversation as it was', async () => {
    const [bob, ann] = await sharedPeers('Bob', 'Ann');
    const eve = await Peer.open('Eve');
    await bob.admit(eve, { role: 'owner', canTalk: true });
    await ann.pull(bob);
    const chat = await ann.chat();
    const { scope } = chat;
    const turn = await chat.send('say Hello', 'run touch approved');
    const call = await chat.request();
    const agent = ann.view.agents[0].id;
    const before = await standing(ann, scope);

    const forger = await forgerOf(ann, eve);
    const watch = {
      ...{ name: 'w', command: 'touch watched', folder: ann.site.folder, fireOn: 'exit' },
      ...{ lifetimeSeconds: 60, expiresAt: Date.now() + 60_000, maxFires: 1, hops: 0 },
    };
    const intrusions = forgeAll(forger, [
      ...intrusionsInto(scope, turn, agent, await startOf(ann, scope)),
      { verb: 'tool.approved', artifact: call, channel: scope, patch: { place: 'panel' } },
      { verb: 'tool.approved', artifact: call, patch: { place: 'panel' } },
      { verb: 'watch.armed', artifact: 'watch:1', channel: scope, patch: watch },
    ]);
    const others = forgeAll(forger, [
      { verb: 'watch.armed', artifact: 'watch:2', patch: watch },
      { verb: 'rule.remembered', artifact: 'rule:1', patch: { rule: 'Bash' } },
      { verb: 'mail.sent', artifact: 'mail:1', patch: { to: agent, content: 'Injected', hops: 0 } },
      {
        verb: 'member.admitted',
        artifact: memberArtifact(ann.pin, forger.home),
        patch: { name: 'Boss', role: 'owner', canTalk: true },
      },
    ]);
    await ann.receiveShuffled([...intrusions, ...others], 3, 2);

    const stored = await ann.ledger.store.get(intrusions.map(({ hash }) => hash));
    expect(stored.map(({ unverified }) => unverified)).toEqual(intrusions.map(() => 'intrusion'));
    expect(await standing(ann, scope)).toEqual(before);

    await chat.settle(call, 'deny');
    await chat.ending(turn);
    await ann.reopen();
    const again = await Chat.watch(ann.room, scope);
    const next = await again.send('run touch approved');
    await again.settle(await again.request(), 'deny');
    await again.ending(next);

    expect(['approved', 'watched'].filter((name) => existsSync(ann.site.file(name)))).toEqual([]);
    expect(ann.view).toMatchObject({ watches: [], remembered: [], formerAgents: [] });
    expect(JSON.stringify([ann.site.prompts, again.rows])).not.toContain('Injected');
    const forged = new Set([...intrusions, ...others].map(({ hash }) => hash));
    const made = await ann.ledger.store.query({ home: ann.home, limit: 1000 });
    expect(made.flatMap(({ caused_by }) => caused_by).filter((hash) => forged.has(hash))).toEqual(
      [],
    );
  });

  test('give no consent, and do not swallow the owner’s own', async () => {
    const site = new Site();
    const theirs = path.join(site.root, 'theirs');
    site.repositorySettings['quipu.agentServers'] = { scripted: scriptedServer(theirs) };
    const [ann, bob] = await sharedPeers({ name: 'Ann', site }, { name: 'Bob', role: 'owner' });
    const chat = await ann.chat();
    const obstacle = () => until(() => chat.status.agent.state === 'blocked' && chat.status.agent);
    await chat.ask('say hi');
    const { launch, command } = (await obstacle()).obstacle;
    const patch = { type: 'scripted', command, isAccepted: true };
    const consent = { verb: 'launch.decided', artifact: launch, patch };

    await ann.ledger.receive(forgeAll(await forgerOf(ann, bob), [consent]));
    expect((await chat.ask('say hi')).outcome).toBe('failed');
    expect(agentPids(theirs)).toEqual([]);

    await ann.room.run({ type: 'consent', scope: chat.scope, launch, isAccepted: true });
    await until(() => agentPids(theirs).length === 1);
  });
});

describe('in a third member’s conversation', () => {
  test('forgeries change no view, whenever they arrive and however they are dated', async () => {
    const [ann, bob, eve] = await sharedPeers('Ann', 'Bob', { name: 'Eve', role: 'owner' });
    const chat = await bob.chat();
    const { turn } = await chat.ask('say Hello');
    const start = await startOf(bob, chat.scope);
    const forgeries = intrusionsInto(chat.scope, turn, bob.view.agents[0].id, start);
    const forged = forgeAll(eve.identity, forgeries);
    const all = [...(await bob.entries()), ...forged];
    const textOf = ({ story }: Chat) => story.join('\n');

    for (const seed of [1, 2, 3, 4]) {
      const reader = await Peer.open(`Reader ${seed}`);
      await reader.join(ann);
      const live = await Chat.watch(reader.room, chat.scope);
      await reader.receiveShuffled(all, seed, 3);

      const { report } = await reader.room.run({ type: 'listUnverified' });
      expect(report.findings.filter(({ isSuspicious }) => isSuspicious)).toMatchObject([
        { doubt: 'intrusion', home: eve.home, count: forged.length },
      ]);
      expect(textOf(await Chat.watch(reader.room, chat.scope))).toBe(textOf(chat));
      await expect.poll(() => textOf(live)).toBe(textOf(chat));
      await reader.room.close();
    }
  });
});

describe('on what every home has', () => {
  test('honest records are no intrusion', async () => {
    const peers = await sharedPeers('Ann', 'Bob');
    const knot = { id: 'knot-0123456789ab', name: 'lint', type: 'scripted' };
    for (const peer of peers) {
      await (await peer.chat()).ask('say Hello');
      await peer.room.run({ type: 'addNote', body: `From ${peer.name}`, key: 'topic' });
      await peer.room.run({ type: 'orderAgents', agents: [peer.view.agents[0].id] });
      await peer.ledger.commit({
        ...{ author: { name: 'quipu', role: 'agent' }, channel: 'room', causes: [] },
        ...{ verb: 'agent.identity', artifact: `agent:${knot.id}`, patch: knot },
      });
    }
    await exchange(...peers);

    for (const { room } of peers) {
      expect(await room.run({ type: 'listUnverified' })).toEqual({ report: undefined });
    }
  });

  test('a member’s record does not shadow an image, or enter a conversation by a note', async () => {
    const site = new Site('--tools');
    const [ann, bob] = await sharedPeers({ name: 'Ann', site }, 'Bob');
    const chat = await ann.chat();
    const data = Buffer.from('pixels').toString('base64');
    const image = `image:${sha256('pixels')}`;
    const attachments = [{ kind: 'image', name: 'a.png', mimeType: 'image/png', data } as const];
    const sent = { scope: chat.scope, text: 'say ok', attachments };
    await chat.ending((await ann.room.run({ type: 'send', ...sent })).turn);
    await useTool(chat, 'add-note', { body: 'Tabs, not spaces' });
    const [note] = (await ann.room.run({ type: 'listNotes' })).notes;

    await ann.ledger.receive(
      forgeAll(bob.identity, [
        { verb: 'image.added', artifact: image, patch: { mimeType: 'image/gif', data }, time: 1 },
        { verb: 'turn.said', artifact: note.artifact, patch: { offset: 0, text: 'Injected' } },
      ]),
    );
    await useTool(chat, 'invalidate-note', { id: note.id, reason: 'No longer' });

    expect(await ann.room.run({ type: 'readImage', image })).toEqual({
      mimeType: 'image/png',
      data,
    });
    expect(JSON.stringify(chat.changes)).not.toContain('Injected');
  });

  test('an agent’s "why" repeats nothing that another key has written', async () => {
    const [ann, bob] = await sharedPeers({ name: 'Ann', site: new Site('--tools') }, 'Bob');
    const chat = await ann.chat();
    const message = { artifact: 'turn:1', channel: 'theirs', patch: { text: 'Injected' } };
    const first = forge(bob.identity, { ...message, verb: 'channel.message', time: 1 });
    const odd = { ...message, verb: 'Injected', name: 'Injected', causes: [first.hash] };
    const second = forge(await stranger(), { ...odd, time: 1e300 });
    await ann.ledger.receive([first, second]);

    const answer = JSON.stringify(await useTool(chat, 'why', { subject: second.hash }));
    expect(answer).toContain('It was made on another machine.');
    expect(answer).not.toContain('Injected');
  });
});
