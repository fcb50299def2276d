import { writeFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { Identity } from '../../src/ledger/identity';
import { LIMITS } from '../../src/ledger/knowledge/patches';
import { Ledger } from '../../src/ledger/ledger';
import { openSqliteStore } from '../../src/ledger/sqlite/sqlite-store';
import { OWNER } from '../../src/room/authors';
import {
  agentNotes,
  answerOf,
  invalidate,
  notesIn,
  notingTeam,
  ownerNotes,
  rewindBefore,
  standings,
  toldWithNext,
} from '../support/knowledge';
import { Site } from '../support/room';
import { DIST, tempFolder } from '../support/sandbox';

describe('invalidation', () => {
  test('makes all that derives from a note stale, and nothing else', async () => {
    const { room, ada, bob } = await notingTeam();
    const root = await ownerNotes(room, 'root');
    const apart = await ownerNotes(room, 'apart');
    const child = await agentNotes(ada, 'child', { derivedFrom: [root] });
    const grandchild = await agentNotes(bob, 'grandchild', { derivedFrom: [apart, child] });

    expect(await invalidate(room, root)).toEqual({ stale: [root, child, grandchild] });

    expect(await standings(room)).toEqual({
      root: 'stale',
      apart: 'live',
      child: 'stale',
      grandchild: 'stale',
    });
    expect((await notesIn(room)).at(-1)).toMatchObject({
      author: { name: 'Bob', role: 'agent' },
      parents: [apart, child],
      staleness: { source: root, by: { role: 'owner' }, reason: 'It was made up.' },
    });
    expect(ada.view.approvals).toEqual([]);
  });

  test('by an agent reaches an equal’s note, but not the owner’s', async () => {
    const { room, ada, bob } = await notingTeam();
    const owners = await ownerNotes(room, 'owner’s');
    const adas = await agentNotes(ada, 'Ada’s');

    await expect(answerOf(bob, 'invalidate-note', { id: owners, reason: 'No.' })).rejects.toThrow(
      'outranks yours',
    );
    expect(await answerOf(bob, 'invalidate-note', { id: adas, reason: 'No.' })).toEqual({
      stale: [adas],
    });
    expect(await standings(room)).toEqual({ 'owner’s': 'live', 'Ada’s': 'stale' });
  });
});

describe('notes under one key', () => {
  const key = 'test-command';

  test('replace those that their author had seen', async () => {
    const { site, room, ada, bob } = await notingTeam();
    const first = await agentNotes(ada, 'make test', { key });

    const answer = await answerOf(bob, 'add-note', { body: 'npm test', key });

    expect(answer).toEqual({ id: expect.any(String), standing: 'live', replaces: [first] });
    expect(await toldWithNext(site, ada)).toMatchObject([
      { id: first, standing: 'replaced', givesWayTo: answer.id },
      { body: 'npm test', key },
    ]);
    await invalidate(room, answer.id);
    expect(await standings(room)).toEqual({ 'make test': 'replaced', 'npm test': 'stale' });
  });

  test('of an agent never displace the owner’s', async () => {
    const { room, ada } = await notingTeam();
    await ownerNotes(room, 'npm test', { key });

    expect(await answerOf(ada, 'add-note', { body: 'make test', key })).toMatchObject({
      standing: 'overridden',
      others: [{ body: 'npm test', role: 'owner' }],
    });
    expect(await standings(room)).toEqual({ 'npm test': 'live', 'make test': 'overridden' });
  });

  test.each(['the owner', 'a later note'])(
    'of equals conflict until %s settles it',
    async (who) => {
      const { site, room, ada, bob } = await notingTeam();
      const go = site.file('go');
      const turn = await bob.send(
        'say Waiting.',
        `until ${go}`,
        `tool add-note {"body":"yarn test","key":"${key}"}`,
      );
      await expect.poll(() => bob.story).toContain('reply: Waiting.');
      const adas = await agentNotes(ada, 'make test', { key });
      writeFileSync(go, '');
      await bob.ending(turn);

      expect(await standings(room)).toEqual({ 'make test': 'conflict', 'yarn test': 'conflict' });
      expect(JSON.parse(bob.tools[0].output).others).toMatchObject([{ id: adas, author: 'Ada' }]);

      await (who === 'the owner'
        ? room.run({ type: 'adoptNote', id: adas })
        : agentNotes(bob, 'make test', { key }));
      expect((await notesIn(room)).map(({ standing }) => standing)).toEqual([
        'replaced',
        'replaced',
        'live',
      ]);
    },
  );

  test('stay replaced when one in the middle of their line is rewound', async () => {
    const { room, ada, bob } = await notingTeam();
    await agentNotes(ada, 'first', { key });
    await agentNotes(bob, 'second', { key });
    await agentNotes(ada, 'third', { key });

    await rewindBefore(bob, bob.endings[0].turn);

    expect(await standings(room)).toEqual({ first: 'replaced', second: 'rewound', third: 'live' });
  });
});

test('an adopted note is out of agents’ reach, and still rests on its sources', async () => {
  const { room, ada, bob } = await notingTeam();
  const source = await ownerNotes(room, 'There is a Makefile.');
  const id = await agentNotes(ada, 'make test', { key: 'test-command', derivedFrom: [source] });
  const { note: copy } = await room.run({ type: 'adoptNote', id });

  expect(await answerOf(bob, 'invalidate-note', { id, reason: 'No.' })).toEqual({ stale: [id] });
  await rewindBefore(ada, ada.endings[0].turn);

  expect((await notesIn(room)).at(-1)).toMatchObject({ id: copy.id, standing: 'live' });
  expect((await invalidate(room, source)).stale).toContain(copy.id);
});

test('one source may be given without a list', async () => {
  const { room, ada } = await notingTeam();
  const source = await ownerNotes(room, 'source');

  await answerOf(ada, 'add-note', { body: 'derived', derivedFrom: source });

  expect((await notesIn(room)).at(-1)).toMatchObject({ body: 'derived', parents: [source] });
});

test('a rewind takes back a conversation’s notes and invalidations, until it is brought back', async () => {
  const { site, room, ada, bob } = await notingTeam();
  const earlier = await agentNotes(ada, 'earlier', { key: 'topic' });
  const doubted = await agentNotes(ada, 'doubted');
  const later = await agentNotes(ada, 'later secret', { key: 'topic' });
  const { turn } = ada.endings.at(-1);
  await answerOf(ada, 'invalidate-note', { id: doubted, reason: 'another secret' });
  const derived = await agentNotes(bob, 'derived secret', { derivedFrom: [later] });
  const before = await standings(room);

  const bringBack = await rewindBefore(ada, turn);

  expect(await standings(room)).toEqual({
    earlier: 'live',
    doubted: 'live',
    'later secret': 'rewound',
    'derived secret': 'rewound',
  });
  expect(await toldWithNext(site, ada)).toMatchObject([{ id: earlier }, { id: doubted }]);
  expect(site.prompts.at(-1).blocks.join()).not.toContain('secret');
  expect(await toldWithNext(site, bob)).toMatchObject([
    { id: earlier, standing: 'live' },
    { id: doubted, standing: 'live' },
    { id: later, standing: 'withdrawn' },
    { id: derived, standing: 'withdrawn' },
  ]);
  expect(site.prompts.at(-1).blocks.join()).not.toContain('secret');
  expect(JSON.stringify(await answerOf(ada, 'list-notes'))).not.toContain('secret');
  await expect(agentNotes(bob, 'more', { derivedFrom: [later] })).rejects.toThrow('has no note');

  await bringBack();
  expect(await standings(room)).toEqual(before);
});

test('notes of another home are shown, but reach no agent and invalidate nothing here', async () => {
  const site = new Site('--tools');
  const first = await site.open();
  const { note } = await first.run({ type: 'addNote', body: 'ours', key: 'topic' });
  await first.close();
  const store = await openSqliteStore({ directory: site.ledgerFolder, dist: DIST, log: site.log });
  const stranger = new Ledger(store, await Identity.load(tempFolder()));
  const draft = {
    author: OWNER,
    channel: 'room',
    artifact: note.artifact,
    causes: [note.position.hash],
  };
  stranger.append({
    ...draft,
    verb: 'knowledge.append',
    patch: { body: 'theirs', key: 'topic', derivedFrom: [] },
  });
  stranger.append({ ...draft, verb: 'knowledge.invalidate', patch: { reason: 'No.' } });
  await stranger.close();

  const chat = await site.chat();

  expect(await standings(chat.room)).toEqual({ ours: 'live', theirs: 'imported' });
  expect(await toldWithNext(site, chat)).toMatchObject([{ body: 'ours' }]);
  expect((await answerOf(chat, 'list-notes')).notes).toMatchObject([{ body: 'ours' }]);
  const [, { id }] = await notesIn(chat.room);
  await expect(invalidate(chat.room, id)).rejects.toThrow('was imported');
  expect(await chat.room.run({ type: 'adoptNote', id })).toMatchObject({
    note: { body: 'theirs', standing: 'live', parents: [id] },
  });
});

test('an erased note leaves the view, the flags and the prompts at once, and keeps its links', async () => {
  const { site, room, ada, bob } = await notingTeam();
  const root = await ownerNotes(room, 'root');
  const leak = await ownerNotes(room, 'The token is hunter2hunter2.', { derivedFrom: [root] });
  const child = await agentNotes(ada, 'child', { derivedFrom: [leak] });

  await room.run({ type: 'erase', target: { text: 'hunter2hunter2' }, place: 'panel' });

  expect((await notesIn(room))[1]).toMatchObject({ standing: 'erased', body: undefined });
  expect(await toldWithNext(site, bob)).toMatchObject([{ id: root }, { id: child }]);
  expect(await invalidate(room, root)).toEqual({ stale: [root, leak, child] });
  await invalidate(room, leak);
  await expect
    .poll(() => ada.endings[0].staleFlags)
    .toMatchObject([{ source: root }, { source: leak, excerpt: undefined }]);
});

describe('limits', () => {
  test('bad input is refused by name, and nothing is recorded', async () => {
    const room = await new Site().open();
    const id = await ownerNotes(room, 'kept');

    await expect(ownerNotes(room, ' \n')).rejects.toThrow('A note cannot be empty.');
    await expect(ownerNotes(room, 'x'.repeat(2001))).rejects.toThrow('at most 2000 characters');
    await expect(ownerNotes(room, 'x', { key: 'k'.repeat(81) })).rejects.toThrow(
      'A key has at most 80',
    );
    await expect(ownerNotes(room, 'x', { derivedFrom: ['nope'] })).rejects.toThrow(
      'no note "nope"',
    );
    await expect(invalidate(room, id, '')).rejects.toThrow('A reason cannot be empty.');
    expect(await standings(room)).toEqual({ kept: 'live' });

    await invalidate(room, id);
    await expect(invalidate(room, id)).rejects.toThrow('invalidated already');
  });

  test('a full room takes from an agent only a note that replaces one', async () => {
    const { room, ada } = await notingTeam();
    await agentNotes(ada, 'first', { key: 'topic' });
    for (let count = 1; count < LIMITS.notes; count++) {
      await ownerNotes(room, `note ${count}`);
    }

    await expect(agentNotes(ada, 'one more')).rejects.toThrow('takes no more than 200');
    expect(await answerOf(ada, 'add-note', { body: 'second', key: 'topic' })).toMatchObject({
      standing: 'live',
    });
  });
});
