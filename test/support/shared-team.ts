import { expect } from 'vitest';
import type { Grant } from '../../src/ledger/members/patches';
import type { Access } from '../../src/room/sharing/access';
import { Peer, SHARED_ROOM } from './peers';
import type { Database } from './postgres';
import type { Site } from './room';

type Joiner = string | (Partial<Grant> & { name: string; site?: Site; isAdmitted?: boolean });

/**
 * `sharedPeers` over a real database: records travel by themselves. The first is the founder. The
 * others are admitted as `human` and may not talk, unless they say otherwise. All begin in sync.
 * After `peer.reopen()`, `synced(peer)` connects it again.
 */
export async function sharedTeam(database: Database, ...joiners: Joiner[]): Promise<Peer[]> {
  const plans = joiners.map((each) => (typeof each === 'string' ? { name: each } : each));
  const peers = await Promise.all(plans.map(({ name, site }) => Peer.open(name, site)));
  const [founder, ...others] = peers;
  await share(founder, database);
  await Promise.all(others.map((peer) => share(peer, database)));
  for (const [index, { role, canTalk, isAdmitted = true }] of [...plans.entries()].slice(1)) {
    if (isAdmitted) {
      await founder.admit(peers[index], { role, canTalk });
    }
  }
  await synced(...peers);
  return peers;
}

/** Gives the peer the URL, and waits until it has founded or joined the room and is in sync. */
export async function share(peer: Peer, database: Database): Promise<void> {
  await giveAccess(peer, { url: database.url });
  await syncOne(peer);
}

/** The same without waiting for the database. */
export function giveAccess(peer: Peer, access: Partial<Access> & { url: string }) {
  peer.site.access = { room: SHARED_ROOM, name: peer.name, ...access };
  return peer.room.run({ type: 'loadSharing' });
}

/** Takes its URL away, so that it works alone until `share`. */
export async function disconnect(peer: Peer): Promise<void> {
  peer.site.access = undefined;
  await peer.room.run({ type: 'loadSharing' });
}

/** Each then holds all that any of them held. Views follow a moment later: use `until`. */
export async function synced(...peers: Peer[]): Promise<void> {
  await Promise.all(peers.map(syncOne));
  await Promise.all(peers.map(syncOne));
}

async function syncOne({ room }: Peer): Promise<void> {
  const { isSynced, sharing } = await room.run({ type: 'syncNow', patienceMs: 60_000 });
  expect(isSynced, JSON.stringify(sharing)).toBe(true);
}
