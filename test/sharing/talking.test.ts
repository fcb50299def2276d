import { existsSync, writeFileSync } from 'node:fs';
import { describe, expect, it, onTestFinished } from 'vitest';
import { isErasure } from '../../src/ledger/erasure';
import { readAll } from '../../src/ledger/reader';
import { talkArtifact } from '../../src/ledger/talk-patches';
import { newId } from '../../src/room/ids';
import { openLedger, openRoomOn } from '../../src/room/open-room';
import { SECRET } from '../support/erasure';
import { trustingSite } from '../support/guests';
import { exchange, forge, sharedPeers, type Peer } from '../support/peers';
import { startPostgres } from '../support/postgres';
import { Chat, Site, until } from '../support/room';
import { disconnect, share, sharedTeam, synced } from '../support/shared-team';
import { follow, seenBy } from './peer-views';

const HOUR_MS = 3_600_000;
const IMAGE = { kind: 'image', name: 'a.png', mimeType: 'image/png', data: 'aGk=' } as const;

/** Bob may talk, and follows a conversation of Ann's. */
async function talkers(site = new Site()) {
  const [ann, bob] = await sharedPeers({ name: 'Ann', site }, { name: 'Bob', canTalk: true });
  const hosted = await ann.chat();
  return { ann, bob, hosted, remote: await follow(bob, ann, hosted) };
}

/** A request as a Quipu with other limits, or another clock, would make it. */
function request(sender: Peer, host: Peer, patch: object, { time = Date.now(), ...parties } = {}) {
  const { founding } = host.pin;
  const artifact = talkArtifact(
    { founding, sender: sender.home, host: host.home, ...parties },
    newId(),
  );
  return forge(sender.identity, { verb: 'talk.requested', artifact, patch, time });
}

/** Each answer that the host has given, in order: `taken`, or its reason. */
async function answers({ ledger }: Peer): Promise<string[]> {
  const records = await readAll(ledger.store, { verbs: ['talk.taken', 'talk.refused'] });
  return records.map((record) => (record.verb === 'talk.refused' ? record.patch.reason : 'taken'));
}

async function messagesOf({ ledger }: Peer): Promise<string[]> {
  const records = await readAll(ledger.store, { verbs: ['channel.message'] });
  return records.flatMap((record) => (record.verb === 'channel.message' ? record.patch.text : []));
}

describe('a message to a member’s conversation', () => {
  it('is pending until the host takes it, and runs there as a guest’s, even the founder’s', async () => {
    const [ann, bob] = await sharedPeers('Ann', { name: 'Bob', site: trustingSite() });
    const hosted = await bob.chat();
    const remote = await follow(ann, bob, hosted);

    const turn = await remote.send('write a.txt a');
    expect(seenBy(ann, hosted).outgoing).toMatchObject([{ turn, text: 'write a.txt a' }]);
    await bob.pull(ann);
    const approval = await hosted.request();

    const guest = { id: `member:${ann.home}`, name: 'Ann', role: 'human' };
    expect(bob.view.approvals).toMatchObject([{ guest, proposals: [] }]);
    expect(existsSync(bob.site.file('a.txt'))).toBe(false);
    await hosted.settle(approval, 'allow');
    await hosted.ending(turn);
    await expect.poll(() => answers(bob)).toEqual(['taken']);
    await ann.pull(bob);
    expect(await remote.ending(turn)).toMatchObject({ outcome: 'replied' });
    await expect.poll(() => seenBy(ann, hosted).outgoing).toEqual([]);
    expect([existsSync(ann.site.file('a.txt')), ann.site.pids]).toEqual([false, []]);
    const [asked] = await readAll(bob.ledger.store, { verbs: ['talk.requested'] });
    const [message] = await readAll(bob.ledger.store, { verbs: ['channel.message'] });
    expect(message.caused_by).toContain(asked.hash);
  });

  it('takes pasted texts and images along, even if an image arrives later', async () => {
    const { ann, bob, hosted } = await talkers(new Site('--controls'));
    const attachments = [{ kind: 'text', name: 'log', text: 'A log.' } as const, IMAGE];
    const { scope } = hosted;
    const { turn } = await bob.room.run({ type: 'send', scope, text: 'say Seen.', attachments });
    const later = await bob.room.run({ type: 'send', scope, text: 'say Plain.' });
    const entries = await bob.entries();

    await ann.ledger.receive(entries.filter(({ verb }) => verb !== 'image.added'));
    await hosted.ending(later.turn);
    await ann.ledger.receive(entries);
    await hosted.ending(turn);

    expect(ann.site.prompts.at(-1).blocks.join('\n')).toContain('The guest attached log');
    expect(hosted.rows.find(({ id }) => id === turn)).toMatchObject({
      attachments: [{ kind: 'text' }, { kind: 'image', name: 'a.png' }],
    });
  });

  it('is not sent without the right, with a path, or beyond the limits', async () => {
    const { ann, bob, hosted, remote } = await talkers();
    const send = (more: object) =>
      bob.room.run({ type: 'send', scope: hosted.scope, text: 'Hi', ...more });

    await expect(send({ text: ' ' })).rejects.toThrow('empty');
    await expect(send({ text: 'x'.repeat(50_001) })).rejects.toThrow('50,000 characters');
    await expect(send({ attachments: [{ kind: 'file', path: '/a' }] })).rejects.toThrow(
      'Remove the file',
    );
    await expect(
      send({ speaker: { id: 'discord:1', name: 'Sam', role: 'human' } }),
    ).rejects.toThrow('your own words');
    for (let count = 0; count < 10; count++) {
      await remote.send('Hi');
    }
    await expect(send({})).rejects.toThrow('10 of your messages already wait');
    await ann.admit(bob, { canTalk: false });
    await bob.pull(ann);
    await expect(send({})).rejects.toThrow('Ann has not let you talk');
  });

  it('is judged by the roster when it arrives, and its refusal shows until it is put away', async () => {
    const { ann, bob, hosted, remote } = await talkers();
    const turn = await remote.send('say Hi.');
    await ann.admit(bob, { canTalk: false });

    await ann.pull(bob);
    await expect.poll(() => answers(ann)).toEqual(['The roster does not let you talk.']);
    await ann.admit(bob, { canTalk: true });
    await exchange(ann, bob);
    await bob.reopen();

    expect(seenBy(bob, hosted).outgoing).toMatchObject([
      { turn, refusal: 'The roster does not let you talk.' },
    ]);
    await bob.room.run({ type: 'withdrawMessage', scope: hosted.scope, turn });
    expect(seenBy(bob, hosted).outgoing).toEqual([]);
    expect(await messagesOf(ann)).toEqual([]);
  });

  it('stays unsent if it is still queued when the right is withdrawn', async () => {
    const { ann, bob, hosted, remote } = await talkers();
    await hosted.send('until go');
    const turn = await remote.send('say Late.');
    await ann.pull(bob);
    await expect.poll(() => answers(ann)).toEqual(['taken']);
    const own = await hosted.send('say Mine.');

    await ann.admit(bob, { canTalk: false });
    writeFileSync(ann.site.file('go'), '');

    expect(await hosted.ending(turn)).toMatchObject({ outcome: 'stopped', isUnsent: true });
    await hosted.ending(own);
    expect(ann.site.prompts.map(({ blocks }) => blocks[0])).toEqual(['until go', 'say Mine.']);
  });

  it('is refused if its erasure has come with it', async () => {
    const { ann, bob, remote } = await talkers();
    await remote.send(`say ${SECRET}`);
    const whole = await bob.entries();
    await bob.room.run({ type: 'erase', target: { text: SECRET }, place: 'panel' });
    const erasures = (await bob.entries()).filter(isErasure);

    await ann.ledger.receive([...whole, ...erasures]);

    await expect.poll(() => answers(ann)).toEqual(['It has been erased.']);
    expect(await messagesOf(ann)).toEqual([]);
  });

  it('is refused by the host if it is too old, too long, dated ahead or has a path', async () => {
    const { ann, bob, hosted } = await talkers();
    const patch = { scope: hosted.scope, text: 'say Hi.' };
    const now = Date.now();

    await ann.ledger.receive([
      request(bob, ann, patch, { time: now - 25 * HOUR_MS }),
      request(bob, ann, { ...patch, text: 'x'.repeat(50_001) }, { time: now - 2 }),
      request(
        bob,
        ann,
        { ...patch, attachments: [{ kind: 'file', path: 'a' }] },
        { time: now - 1 },
      ),
      request(bob, ann, patch, { time: now + HOUR_MS }),
    ]);

    const reasons = ['24 hours', '50,000', 'Only pasted', 'future'];
    await expect
      .poll(() => answers(ann))
      .toEqual(reasons.map((each) => expect.stringContaining(each)));
    expect(await messagesOf(ann)).toEqual([]);
    const [latest] = await ann.ledger.store.query({ home: ann.home, newestFirst: true, limit: 1 });
    expect(latest.time).toBeLessThan(now + HOUR_MS);
  });

  it('is refused beyond ten at a time', async () => {
    const { ann, bob, hosted } = await talkers();
    await hosted.send('wait');
    const patch = { scope: hosted.scope, text: 'say Hi.' };

    await ann.ledger.receive(Array.from({ length: 12 }, () => request(bob, ann, patch)));

    await until(async () => (await answers(ann)).length === 12);
    expect((await answers(ann)).filter((answer) => answer === 'taken')).toHaveLength(10);
  });

  it('starts nothing if it is withdrawn, of another room, in another’s name or only imported', async () => {
    const { ann, bob, hosted, remote } = await talkers();
    const { scope } = hosted;
    const patch = { scope, text: 'say No.' };
    await bob.room.run({ type: 'withdrawMessage', scope, turn: await remote.send('say No.') });

    await ann.ledger.admit([request(bob, ann, patch)]);
    await ann.ledger.receive([
      request(bob, ann, patch, { founding: 'f'.repeat(64) }),
      request(bob, ann, patch, { sender: 'e'.repeat(32) }),
    ]);
    const turn = await remote.send('say Yes.');
    await ann.pull(bob);
    await hosted.ending(turn);

    expect(await messagesOf(ann)).toEqual(['say Yes.']);
  });

  it('is left alone by a passing holder, and taken once across restarts', async () => {
    const { ann, bob, hosted, remote } = await talkers();
    await ann.room.close();
    const options = { ...ann.site.options, isPassing: true };
    const ledger = await openLedger(options);
    const passing = await openRoomOn(ledger, options);
    onTestFinished(() => passing.close());
    await remote.send('say One.');
    await ledger.receive(await bob.entries());
    await (await Chat.watch(passing, hosted.scope)).ask('say Mine.');
    expect(await readAll(ledger.store, { verbs: ['channel.message'] })).toHaveLength(1);
    await passing.close();

    for (const text of ['say Two.', 'say Three.']) {
      await ann.reopen();
      const turn = await remote.send(text);
      await ann.pull(bob);
      await (await Chat.watch(ann.room, hosted.scope)).ending(turn);
    }

    expect(await messagesOf(ann)).toEqual(['say Mine.', 'say One.', 'say Two.', 'say Three.']);
  });

  it('waits in the database while its host is away, and is judged once that has caught up', async () => {
    const database = await (await startPostgres()).newDatabase();
    const talker = (name: string) => ({ name, canTalk: true });
    const [ann, bob, cat, dan] = await sharedTeam(
      database,
      'Ann',
      { name: 'Bob', site: trustingSite() },
      talker('Cat'),
      talker('Dan'),
    );
    const { scope } = await bob.chat();
    await synced(bob, cat, dan);
    await disconnect(bob);
    const { turn } = await cat.room.run({ type: 'send', scope, text: 'say Cat.' });
    await dan.room.run({ type: 'send', scope, text: 'say Dan.' });
    // As a catch-up that was cut short leaves it: with the requests, but not with what followed.
    await bob.pull(cat, dan);
    await ann.remove(dan);
    await synced(ann, cat);

    await bob.reopen();
    await share(bob, database);

    const remote = await Chat.watch(cat.room, scope);
    expect(await remote.ending(turn)).toMatchObject({ outcome: 'replied' });
    // Two machines may stamp their requests in one millisecond.
    await expect
      .poll(async () => (await answers(bob)).sort())
      .toEqual(['You are no longer a member.', 'taken']);

    await bob.reopen();
    await synced(bob);
    await remote.send('write a.txt a');
    await expect.poll(() => seenBy(cat, remote).waitsFor).toBe('approval');
    await expect.poll(() => bob.view.approvals).toMatchObject([{ guest: { name: 'Cat' } }]);
    expect(await messagesOf(bob)).toEqual(['say Cat.', 'write a.txt a']);
  });

  it('is only answered if its message is on record already, as after a crash', async () => {
    const { ann, bob, hosted, remote } = await talkers();
    const turn = await remote.send('say Once.');
    await ann.ledger.commit({
      author: { name: `member:${bob.home}`, role: 'human' },
      channel: hosted.scope,
      artifact: turn,
      verb: 'channel.message',
      patch: { text: 'say Once.' },
      causes: [],
    });

    await ann.pull(bob);

    await expect.poll(() => answers(ann)).toEqual(['taken']);
    expect(await messagesOf(ann)).toEqual(['say Once.']);
  });
});
