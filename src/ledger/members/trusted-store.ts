import { positionOf } from '../folds/order';
import type { Doubt, Entry, Hash, Role, StoredEntry } from '../record';
import type { Query, Store, Wipe } from '../store';
import { doubtAbout } from './doubts';
import { Hosts } from './hosts';
import { bearsOnRoster, Members } from './members';
import { signerOf } from './roles';

/** How many entries are read at a time once some have had to be left out. */
const REFILL = 500;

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
    return this.#stamp(added);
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
    return this.#stamp(await this.raw.get(hashes));
  }

  async query({ withUnverified, ...query }: Query): Promise<StoredEntry[]> {
    // One that is dated far ahead would stay at the top of a view for good.
    const isWanted = ({ unverified }: Entry): boolean =>
      !unverified || (withUnverified === true && unverified !== 'future');
    const found: StoredEntry[] = [];
    let next = query;
    for (;;) {
      const page = await this.raw.query(next);
      const read = await this.#stamp(page);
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
        limit: REFILL,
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

  check(): Promise<string[]> {
    return this.raw.check();
  }

  close(): Promise<void> {
    return this.raw.close();
  }

  /** Answers with the very array if none of its entries is synced. */
  async #stamp(entries: StoredEntry[]): Promise<StoredEntry[]> {
    const synced = entries.filter((entry) => entry.synced);
    if (synced.length === 0) {
      return entries;
    }
    await this.members.load();
    const { membership, roster } = this.members;
    if (!membership) {
      return entries.map((entry) => stamped(entry, 'stranger'));
    }
    if (this.#hosts?.membership !== membership) {
      this.#hosts = new Hosts(this.raw, membership);
    }
    const intruders = await this.#hosts.intruders(synced);
    return entries.map((entry) => {
      const doubt = doubtAbout(entry, membership.roster, intruders.has(entry));
      return stamped(entry, doubt, roster?.members.get(signerOf(entry))?.role);
    });
  }
}

/** The store behind any wrapper, for whoever must miss no entry. */
export function everyEntryOf(store: Store): Store {
  return store instanceof TrustedStore ? store.raw : store;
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
