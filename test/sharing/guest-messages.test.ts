import { expect, it } from 'vitest';
import { isErasure } from '../../src/ledger/erasure';
import { consequencesOf } from '../../src/room/erasure/wording';
import { voidErasures } from '../../src/room/sharing/erased';
import { Cast } from '../../src/room/story/cast';
import { SECRET } from '../support/erasure';
import { exchange, sharedPeers, type Peer } from '../support/peers';
import { until } from '../support/room';
import { follow } from './peer-views';

/** Bob, who is no owner, has sent `text` to Ann's agent, and all three hold the turn. */
async function afterTalk(text: string) {
  const [ann, bob, cat] = await sharedPeers('Ann', { name: 'Bob', canTalk: true }, 'Cat');
  const hosted = await ann.chat();
  const turn = await (await follow(bob, ann, hosted)).send(text);
  await ann.pull(bob);
  await hosted.ending(turn);
  await exchange(ann, bob, cat);
  return { ann, bob, cat };
}

async function messageAt({ ledger }: Peer) {
  const [message] = await ledger.store.query({ verbs: ['channel.message'], limit: 1 });
  return message;
}

async function eraseSecret(peer: Peer) {
  await peer.room.run({ type: 'erase', target: { text: SECRET }, place: 'panel' });
  return (await peer.entries()).filter(isErasure);
}

it('names a member’s message by its writer, and elsewhere by its host too', async () => {
  const { ann, cat } = await afterTalk('say Hi.');
  const authorAt = async (peer: Peer) =>
    (await Cast.load(peer.ledger.store)).authorOf(await messageAt(peer));

  expect(await authorAt(ann)).toBe('Bob (guest)');
  expect(await authorAt(cat)).toBe('Bob (guest of Ann)');
});

it('previews that the host’s copy of a message goes too, unlike its other records', async () => {
  const { ann, bob, cat } = await afterTalk(`The key is ${SECRET}`);
  const previewAt = async ({ room }: Peer) =>
    consequencesOf(await room.run({ type: 'previewErasure', target: { text: SECRET } })).join(' ');

  expect(await previewAt(bob)).toContain('Your message also goes');
  expect(await previewAt(bob)).not.toContain('on this machine only');
  expect(await previewAt(cat)).not.toContain('Your message');

  const other = await ann.chat();
  await ann.room.run({ type: 'rename', scope: other.scope, title: SECRET });
  await bob.pull(ann);
  expect(await previewAt(bob)).toMatch(/ 1 record of other members .* on this machine only/);
});

it('reports nothing when a member erases their own message, before or after the host has', async () => {
  const { ann, bob, cat } = await afterTalk(`The key is ${SECRET}`);
  const erasures = await eraseSecret(bob);

  for (const peer of [cat, ann]) {
    await peer.ledger.receive(erasures);
    expect(await voidErasures(peer.ledger, erasures)).toEqual([]);
  }
  await until(async () => (await messageAt(ann)).erased);
  expect(await voidErasures(ann.ledger, erasures)).toEqual([]);
});

it('still reports an erasure that the host will not carry out', async () => {
  const { bob, cat } = await afterTalk(`say ${SECRET}`);
  const [reply] = await cat.ledger.store.query({ verbs: ['turn.said'], limit: 1 });
  const erasures = await eraseSecret(bob);

  await cat.ledger.receive(erasures);

  expect(await voidErasures(cat.ledger, erasures)).toMatchObject([
    { fault: expect.stringContaining(`would erase ${reply.hash}`) },
  ]);
});
