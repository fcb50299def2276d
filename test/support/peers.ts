import { onTestFinished } from 'vitest';
import { hashContent, hashPatch, sortCauses } from '../../src/ledger/hash';
import { Identity } from '../../src/ledger/identity';
import type { Ledger } from '../../src/ledger/ledger';
import type { Grant, Pin } from '../../src/ledger/members/patches';
import { portable } from '../../src/ledger/portable';
import { readEntries } from '../../src/ledger/reader';
import { RECORD_VERSION, ROOM_CHANNEL, type Entry } from '../../src/ledger/record';
import type { RoomClient } from '../../src/room/client';
import { foundSharedRoom, joinSharedRoom } from '../../src/room/members/joining';
import { openLedger, openRoomOn } from '../../src/room/open-room';
import { Chat, Site, viewOf } from './room';
import { tempFolder } from './sandbox';

export const SHARED_ROOM = 'workshop';

/** One machine: an open room with a home of its own, whose records a test carries over by hand. */
export class Peer {
  room: RoomClient;
  ledger: Ledger;
  identity: Identity;

  private constructor(
    readonly name: string,
    readonly site: Site,
  ) {}

  static async open(name: string, site = new Site()): Promise<Peer> {
    const peer = new Peer(name, site);
    peer.identity = await Identity.load(site.home);
    await peer.#open();
    return peer;
  }

  /** Its fingerprint. */
  get home(): string {
    return this.identity.home;
  }

  get view() {
    return viewOf(this.room);
  }

  get pin(): Pin {
    const { room, founder, founding } = this.ledger.members.roster;
    return { room, founder, founding };
  }

  /** A new conversation with its default agent. */
  chat(): Promise<Chat> {
    return Chat.begin(this.room);
  }

  /** All that it holds, as it would travel. */
  async entries(): Promise<Entry[]> {
    await this.ledger.flush();
    return (await readEntries(this.ledger.store.raw, {})).map(portable);
  }

  /** Takes all that the others hold. Views follow a moment later, so wait for them with `until`. */
  async pull(...others: Peer[]): Promise<void> {
    for (const other of others) {
      await this.ledger.receive(await other.entries());
    }
  }

  /** Takes the entries in small batches, in an order that depends on the seed alone. */
  async receiveShuffled(entries: Entry[], seed: number, batchSize = 5): Promise<void> {
    const due = shuffled(entries, seed);
    while (due.length > 0) {
      await this.ledger.receive(due.splice(0, batchSize));
    }
  }

  /** Joins the founder's shared room, and waits to be admitted. */
  join(founder: Peer): Promise<void> {
    return joinSharedRoom(this.ledger, founder.pin, this.name);
  }

  admit({ home, name }: Peer, grant: Partial<Grant> = {}) {
    return this.room.run({ type: 'admitMember', home, name, ...grant });
  }

  remove({ home }: Peer) {
    return this.room.run({ type: 'removeMember', home });
  }

  /** Closes the room and opens it again, so that every view is rebuilt. */
  async reopen(): Promise<void> {
    await this.room.close();
    await this.#open();
  }

  async #open(): Promise<void> {
    this.ledger = await openLedger(this.site.options);
    const room = await openRoomOn(this.ledger, this.site.options);
    onTestFinished(() => room.close());
    this.room = room;
  }
}

type Joiner = string | (Partial<Grant> & { name: string; site?: Site; isAdmitted?: boolean });

/**
 * Rooms that share one, and hold each other's records so far. The first is the founder. The others
 * are admitted as `human` and may not talk, unless they say otherwise.
 */
export async function sharedPeers(...joiners: Joiner[]): Promise<Peer[]> {
  const plans = joiners.map((each) => (typeof each === 'string' ? { name: each } : each));
  const peers = await Promise.all(plans.map(({ name, site }) => Peer.open(name, site)));
  const [founder] = peers;
  await foundSharedRoom(founder.ledger, SHARED_ROOM, founder.name);
  for (const [index, { role, canTalk, isAdmitted = true }] of [...plans.entries()].slice(1)) {
    await peers[index].join(founder);
    if (isAdmitted) {
      await founder.admit(peers[index], { role, canTalk });
    }
  }
  await exchange(...peers);
  return peers;
}

/** Gives each of them all that any of them holds. */
export async function exchange(...peers: Peer[]): Promise<void> {
  const all = (await Promise.all(peers.map((peer) => peer.entries()))).flat();
  await Promise.all(peers.map((peer) => peer.ledger.receive(all)));
}

/** A key that has no room. */
export function stranger(): Promise<Identity> {
  return Identity.load(tempFolder());
}

export interface Forgery {
  verb: string;
  artifact: string;
  patch: unknown;
  channel?: string;
  /** The actor's name, without its home. */
  name?: string;
  role?: string;
  causes?: string[];
  time?: number;
}

/** A validly signed record that no room has made. It claims to be the owner's, and of this moment. */
export function forge(identity: Identity, forgery: Forgery): Entry {
  const { verb, artifact, patch, name = 'owner', role = 'owner', time = Date.now() } = forgery;
  const content = {
    v: RECORD_VERSION,
    actor: `${name}@${identity.home}`,
    role,
    channel: forgery.channel ?? ROOM_CHANNEL,
    target: { artifact, anchor: '' },
    verb,
    patch,
    patch_hash: hashPatch(patch),
    effect: 'pure',
    caused_by: sortCauses(forgery.causes ?? []),
  };
  const hash = hashContent(content);
  return { hash, ...content, time, key: identity.key, signature: identity.sign({ hash, time }) };
}

export function shuffled<Item>(items: Item[], seed: number): Item[] {
  return items
    .map((item, index) => ({ item, rank: hashPatch([seed, index]) }))
    .sort((a, b) => a.rank.localeCompare(b.rank))
    .map(({ item }) => item);
}
