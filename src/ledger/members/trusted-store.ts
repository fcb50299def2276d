import { positionOf } from '../folds/order';
import { scan } from '../reader';
import type { Doubt, Entry, Hash, Role, StoredEntry } from '../record';
import type { Span } from '../spans';
import type { Query, Store, Wipe } from '../store';
import { doubtAbout } from './doubts';
import { Hosts } from './hosts';
import { bearsOnRoster, Members, type Membership } from './members';
import { signerOf } from './roles';

const PAGE_SIZE = 500;

/**
 * A store whose synced entries say how far they are trusted. That is computed on reading and never
 * stored, so it follows the roster. A query leaves out unverified entries unless it asks for them,
 * so no reader has to remember that they exist. `get` answers with all, stamped.
 */
export class TrustedStore implements Store {
  readonly members: Members;
  #hosts: Hosts | undefined;

  constructor(
    /** Without stamps, and with nothing left out. For copying records, never for acting on them. */
    readonly raw: Store,
    home?: string,
  ) {
    this.members = new Members(raw, home);
  }

  async append(entries: Entry[]): Promise<StoredEntry[]> {
    const added = await this.raw.append(entries);
    if (added.some(bearsOnRoster)) {
      await this.members.reload();
    }
    if (this.#hosts && (await this.#hosts.revise(added))) {
      this.members.announceChange();
    }
    return this.#stampAdded(added);
  }

  async erase(wipes: Wipe[]): Promise<void> {
    try {
      await this.raw.erase(wipes);
    } finally {
      if (this.members.membership) {
        await this.members.reload();
      }
    }
  }

  async get(hashes: Hash[]): Promise<StoredEntry[]> {
    return this.stamp(await this.raw.get(hashes));
  }

  async query({ withUnverified, ...query }: Query): Promise<StoredEntry[]> {
    // One that is dated far ahead would stay at the top of a view for good.
    const isWanted = ({ unverified }: Entry): boolean =>
      !unverified || (withUnverified === true && unverified !== 'future');
    const found: StoredEntry[] = [];
    let next = query;
    for (;;) {
      const page = await this.raw.query(next);
      const read = await this.stamp(page);
      if (next === query && read === page) {
        return page;
      }
      read.filter(isWanted).forEach((entry) => found.push(entry));
      const last = page.at(-1);
      if (!last || page.length < next.limit || found.length >= query.limit) {
        return found.slice(0, query.limit);
      }
      next = {
        ...query,
        [query.newestFirst ? 'before' : 'after']: positionOf(last),
        limit: PAGE_SIZE,
      };
    }
  }

  count(): Promise<number> {
    return this.raw.count();
  }

  complete(prefix: string, limit: number): Promise<Hash[]> {
    return this.raw.complete(prefix, limit);
  }

  latestTime(channels: string[], hashes: Hash[]): Promise<number> {
    return this.raw.latestTime(channels, hashes);
  }

  async locate(words: string[]): Promise<Span[] | undefined> {
    return this.raw.locate?.(words);
  }

  check(): Promise<string[]> {
    return this.raw.check();
  }

  close(): Promise<void> {
    return this.raw.close();
  }

  /** For entries of `raw`. Answers with the very array if none of them is synced. */
  async stamp(entries: StoredEntry[]): Promise<StoredEntry[]> {
    const synced = entries.filter((entry) => entry.synced);
    if (synced.length === 0) {
      return entries;
    }
    await this.members.load();
    const { membership, roster, edition } = this.members;
    if (!membership) {
      return entries.map((entry) => stamped(entry, 'stranger'));
    }
    if (this.#hosts?.edition !== edition) {
      this.#hosts = new Hosts(this.raw, membership, edition);
    }
    const intruders = await this.#hosts.intruders(synced);
    return entries.map((entry) => {
      const doubt = doubtAbout(entry, membership.roster, intruders.has(entry));
      return stamped(entry, doubt, roster?.members.get(signerOf(entry))?.role);
    });
  }

  /** One that was imported before has marks that the copy which has just arrived lacks. */
  async #stampAdded(added: StoredEntry[]): Promise<StoredEntry[]> {
    const entries = await this.stamp(added);
    const doubted = entries.filter((entry) => entry.unverified).map(({ hash }) => hash);
    if (doubted.length === 0) {
      return entries;
    }
    const held = new Map((await this.get(doubted)).map((entry) => [entry.hash, entry]));
    return entries.map((entry) => held.get(entry.hash) ?? entry);
  }
}

/** Every entry, oldest first and stamped, with none left out. */
export async function* scanWhole(store: Store): AsyncGenerator<StoredEntry> {
  if (!(store instanceof TrustedStore)) {
    yield* scan(store);
    return;
  }
  let page: StoredEntry[] = [];
  for await (const entry of scan(store.raw)) {
    if (page.push(entry) === PAGE_SIZE) {
      yield* await store.stamp(page);
      page = [];
    }
  }
  yield* await store.stamp(page);
}

/** Undefined for a store that has never joined a shared room. */
export async function membershipOf(store: Store): Promise<Membership | undefined> {
  const members = store instanceof TrustedStore ? store.members : undefined;
  await members?.load();
  return members?.membership;
}

function stamped(entry: StoredEntry, doubt: Doubt | undefined, granted?: Role): StoredEntry {
  if (!entry.synced) {
    return entry;
  }
  if (!doubt) {
    return { ...entry, granted };
  }
  // What the owner has imported must not vanish because the database has it too.
  return entry.importedFirst ? { ...entry, synced: undefined } : { ...entry, unverified: doubt };
}
