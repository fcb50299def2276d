import { writeFileSync } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import { describe, expect, it } from 'vitest';
import type { Author, Statement } from '../../src/ledger/ledger';
import { ROOM_CHANNEL, type Hash } from '../../src/ledger/record';
import { OWNER, QUIPU } from '../../src/room/authors';
import { exportChunks } from '../../src/room/data/export';
import { openLedger } from '../../src/room/open-room';
import { faultsOf } from '../support/erasure';
import {
  agentNotes,
  answerOf,
  flagged,
  invalidate,
  ownerNotes,
  standings,
  toldWithNext,
} from '../support/knowledge';
import { trustingSite } from '../support/guests';
import { Peer } from '../support/peers';
import { postgresForFile } from '../support/postgres';
import { until, type Site } from '../support/room';
import { disconnect, share, sharedTeam, synced } from '../support/shared-team';
import { runKnot, seenBy, watchLive } from './peer-views';

const server = postgresForFile();

/** A conversation as Quipu recorded it before there were shared rooms: no id has a seal. */
async function recordUnsealed(site: Site): Promise<{ scope: string; reply: Hash }> {
  const ledger = await openLedger(site.options);
  const [id, scope, turn] = ['scripted-0a1b2c3d', '00112233aabbccdd', '44556677aabbccdd'];
  const agent: Author = { name: id, role: 'agent' };
  const records: [Author, string, Statement][] = [
    [OWNER, `agent:${id}`, { verb: 'agent.identity', patch: { id, name: 'Old', type: 'demo' } }],
    [OWNER, `scope:${scope}`, { verb: 'scope.opened', patch: { agent: id } }],
    [OWNER, `turn:${turn}`, { verb: 'channel.message', patch: { text: 'Jam?' } }],
    [QUIPU, `turn:${turn}`, { verb: 'turn.prompted', patch: {} }],
    [agent, `text:${turn}/1`, { verb: 'turn.said', patch: { offset: 0, text: 'Marmalade.' } }],
    [agent, `turn:${turn}`, { verb: 'turn.replied', patch: { stopReason: 'end_turn' } }],
  ];
  let causes: Hash[] = [];
  for (const [author, artifact, statement] of records) {
    const channel = statement.verb === 'agent.identity' ? ROOM_CHANNEL : scope;
    causes = [await ledger.commit({ ...statement, author, channel, artifact, causes })];
  }
  await ledger.close();
  return { scope, reply: causes[0] };
}

/** The records of its timeline, and its export. */
async function wholeOf({ room, ledger }: Peer): Promise<string[]> {
  const { items } = await room.run({ type: 'timelinePage', direction: 'newer', limit: 500 });
  const whole = items.map(({ hash }) => hash);
  for await (const { text } of exportChunks(ledger.store)) {
    whole.push(text);
  }
  return whole;
}

describe('a collaborator who joins', () => {
  it('reads, searches, traces and exports all that came before the room was shared', async () => {
    const database = await server.newDatabase();
    const site = trustingSite();
    const old = await recordUnsealed(site);
    const [ann, bob] = await Promise.all([Peer.open('Ann', site), Peer.open('Bob')]);
    const chat = await ann.chat();
    await chat.ask('write a.txt a', 'say More marmalade.');

    await share(ann, database);
    await share(bob, database);
    await ann.admit(bob);
    await synced(ann, bob);

    await expect
      .poll(() => bob.view.peers[0].agents.map(({ name }) => name))
      .toEqual(ann.view.agents.map(({ name }) => name));
    expect((await watchLive(bob, old)).story).toEqual([
      'message: Jam?',
      'reply: Marmalade.',
      'ending: replied',
    ]);
    expect((await watchLive(bob, chat)).story).toEqual(chat.story);
    const search = { type: 'search', text: 'marmalade', limit: 10 } as const;
    expect(await bob.room.run(search)).toEqual(await ann.room.run(search));
    const { markdown } = await bob.room.run({ type: 'exportMarkdown', scope: old.scope });
    expect(markdown).toMatch(/## Ann, .*Jam\?.*## Old.*Marmalade\./s);

    const { record, chain, row } = await bob.room.run({ type: 'whyRecord', hash: old.reply });
    expect(record.name).toBe('Old (Ann)');
    expect(chain.at(-1)).toMatchObject({ name: 'Ann', verb: 'channel.message' });
    expect(row).toMatchObject({ scope: old.scope });
    await expect
      .poll(async () => isDeepStrictEqual(await wholeOf(bob), await wholeOf(ann)))
      .toBe(true);
    expect(await bob.room.run({ type: 'listUnverified' })).toEqual({});
    expect([await faultsOf(bob.site), bob.site.warnings]).toEqual([[], []]);
  });

  it('sees a reply while it is written, and a knot under each member who runs it', async () => {
    const [ann, bob, cy] = await sharedTeam(await server.newDatabase(), 'Ann', 'Bob', 'Cy');
    const chat = await bob.chat();
    const seen = await watchLive(ann, chat);

    const turn = await chat.send('say One,', 'until go', 'say two.');

    await expect.poll(() => seen.story.at(-1)).toBe('reply: One,');
    await expect.poll(() => seenBy(ann, chat).activity).toBe('working');
    writeFileSync(bob.site.file('go'), '');
    await seen.ending(turn);
    expect(seen.story).toContain('reply: One,two.');
    await expect.poll(() => seenBy(ann, chat).activity).toBe('idle');

    const runs = await Promise.all([runKnot(bob), runKnot(cy)]);
    await until(() => runs.every((run) => seenBy(ann, run)));
    const knot = { name: 'review', whyReadOnly: expect.stringContaining('runs a knot') };
    await expect
      .poll(() => ann.view.peers.map(({ agents }) => agents.at(-1)))
      .toMatchObject([knot, knot]);
  });

  it('shares notes, which go stale alike although one side was away', async () => {
    const database = await server.newDatabase();
    const [ann, bob] = await sharedTeam(database, 'Ann', { name: 'Bob', site: trustingSite() });
    const source = await ownerNotes(ann.room, 'The limit is 8.');
    await synced(ann, bob);
    const chat = await bob.chat();
    expect(await toldWithNext(bob.site, chat)).toMatchObject([
      { id: source, author: 'Ann', role: 'member', origin: 'the machine of Ann' },
    ]);
    await expect(answerOf(chat, 'invalidate-note', { id: source, reason: 'No.' })).rejects.toThrow(
      'comes from the machine of Ann',
    );

    await disconnect(bob);
    await invalidate(ann.room, source);
    await agentNotes(chat, 'Menus nest 8 deep.', { derivedFrom: [source] });
    await share(bob, database);

    const stale = { 'The limit is 8.': 'stale', 'Menus nest 8 deep.': 'stale' };
    await expect.poll(() => standings(ann.room)).toEqual(stale);
    await expect.poll(() => standings(bob.room)).toEqual(stale);
    const seen = await watchLive(ann, chat);
    await expect.poll(() => flagged(seen)).toEqual([true, true, true]);
    await expect.poll(() => flagged(chat)).toEqual([true, true, true]);
  });
});
