import { Emitter, type Disposable } from '../common/emitter';
import { BurstWait, mayWait } from './burst-wait';
import { Erasures } from './erasures';
import { hashContent, hashPatch, sortCauses } from './hash';
import type { Identity } from './identity';
import type { Members } from './members/members';
import { TrustedStore } from './members/trusted-store';
import { portable } from './portable';
import {
  RECORD_VERSION,
  understand,
  type Effect,
  type Entry,
  type Hash,
  type Interaction,
  type Role,
  type StoredEntry,
} from './record';
import type { Store } from './store';
import type { Patch, Verb } from './verbs';

export interface Author {
  name: string;
  role: Role;
}

export type Statement = { [V in Verb]: { verb: V; patch: Patch<V> } }[Verb];

export type Draft = Statement & {
  author: Author;
  channel: string;
  artifact: string;
  causes: Hash[];
  effect?: Effect;
};

/** The hash is known at once, so that the next record can name this one without waiting. */
export interface Receipt {
  hash: Hash;
  /** Await this before acting on the record. A failure also goes to `onDidFail`. */
  saved: Promise<void>;
}

/** A record that has its hash, but not yet its envelope. */
export type Drafted = Statement & Omit<Entry, keyof Statement | 'time' | 'key' | 'signature'>;

const TICK_MS = 0.001;
const RETRY_MS = 1000;
/** Fewer records are signed sooner than another thread would wake. */
const BURST = 20;

/**
 * Turns drafts into signed records, and announces them once they are on disk.
 *
 * Drafts that arrive during a write share the next one. When a write fails its records stay
 * queued and are tried again, so no record is ever stored ahead of its causes.
 */
export class Ledger {
  readonly store: TrustedStore;
  readonly members: Members;
  readonly erasures: Erasures;
  readonly #identity: Identity;
  readonly #drafted = new Emitter<Drafted>();
  readonly #added = new Emitter<StoredEntry[]>();
  readonly #appended = new Emitter<Interaction[]>();
  readonly #imported = new Emitter<Interaction[]>();
  readonly #received = new Emitter<Entry[]>();
  readonly #failed = new Emitter<unknown>();
  readonly #burst = new BurstWait();
  #queue: Drafted[] = [];
  #lastTime = 0;
  #lastWrite = Promise.resolve();
  #nextWrite: Promise<void> | undefined;
  #retry: NodeJS.Timeout | undefined;

  constructor(store: Store, identity: Identity) {
    this.store = new TrustedStore(store, identity.home);
    this.members = this.store.members;
    this.erasures = new Erasures(this.store, identity.home);
    this.#identity = identity;
  }

  /** The fingerprint of the key that signs here. */
  get home(): string {
    return this.#identity.home;
  }

  /** Fires before the record is on disk, which it may never be. Nothing may act on it. */
  onDidDraft(listener: (record: Drafted) => void): Disposable {
    return this.#drafted.on(listener);
  }

  /** Gets each entry that was made or imported here as it is stored, for sending it on. */
  onDidAdd(listener: (entries: StoredEntry[]) => void): Disposable {
    return this.#added.on(listener);
  }

  /** For the records that are made here. */
  onDidAppend(listener: (records: Interaction[]) => void): Disposable {
    return this.#appended.on(listener);
  }

  /** For views only: nothing may act on an imported or synced record. It leaves out unverified ones. */
  onDidImport(listener: (records: Interaction[]) => void): Disposable {
    return this.#imported.on(listener);
  }

  /** Gets each new synced entry, stamped, also if it is unverified or not understood. */
  onDidReceive(listener: (entries: Entry[]) => void): Disposable {
    return this.#received.on(listener);
  }

  onDidFail(listener: (error: unknown) => void): Disposable {
    return this.#failed.on(listener);
  }

  append(draft: Draft): Receipt {
    const content = {
      v: RECORD_VERSION,
      actor: `${draft.author.name}@${this.home}`,
      role: draft.author.role,
      channel: draft.channel,
      target: { artifact: draft.artifact, anchor: '' },
      verb: draft.verb,
      patch: draft.patch,
      patch_hash: hashPatch(draft.patch),
      effect: draft.effect ?? 'pure',
      caused_by: sortCauses(draft.causes),
    };
    const hash = hashContent(content);
    const erasure = this.erasures.of(hash);
    if (erasure) {
      // It would merge with the erased record, as the same image would when it is attached again.
      return this.append({ ...draft, causes: [...draft.causes, erasure] });
    }
    const record = { hash, ...content } as Drafted;
    this.#queue.push(record);
    this.#drafted.emit(record);
    return { hash, saved: mayWait(draft) ? this.#writeSoon() : this.flush() };
  }

  /** For an owner's command: one that is reported as failed must not take effect later. */
  async commit(draft: Draft): Promise<Hash> {
    const { hash, saved } = this.append(draft);
    try {
      await saved;
      return hash;
    } catch (error) {
      this.#queue = this.#queue.filter((record) => record.hash !== hash);
      throw error;
    }
  }

  /** Stores checked records that were made elsewhere, and answers with the new ones. */
  async admit(entries: Entry[]): Promise<Entry[]> {
    const added = await this.#take(entries, { imported: true });
    this.#added.emit(added);
    this.#imported.emit(added.flatMap((entry) => understand(entry) ?? []));
    return added;
  }

  /**
   * The same for checked records from a shared room, even those under this home's key. One that is
   * held stays as it is, but that an imported one becomes synced. The answer is stamped.
   */
  async receive(entries: Entry[]): Promise<StoredEntry[]> {
    const added = await this.#take(entries, { imported: true, synced: true });
    if (added.length > 0) {
      this.#received.emit(added);
      this.#imported.emit(added.flatMap((entry) => understand(entry) ?? []));
    }
    return added;
  }

  /** Resolves when all that was appended so far is on disk. */
  flush(): Promise<void> {
    this.#burst.hurry();
    return this.#writeSoon();
  }

  async close(): Promise<void> {
    try {
      await this.flush();
    } finally {
      clearTimeout(this.#retry);
      await this.store.close();
    }
  }

  #take(entries: Entry[], marks: Pick<Entry, 'imported' | 'synced'>): Promise<StoredEntry[]> {
    return this.store.append(entries.map((entry) => ({ ...portable(entry), ...marks })));
  }

  #writeSoon(): Promise<void> {
    if (!this.#nextWrite) {
      this.#nextWrite = this.#lastWrite.then(() => this.#write());
      this.#lastWrite = this.#nextWrite.catch((error: unknown) => this.#failed.emit(error));
    }
    return this.#nextWrite;
  }

  async #write(): Promise<void> {
    if (this.#queue.length >= BURST) {
      await this.#burst.passed(() => this.#queue.length);
    }
    clearTimeout(this.#retry);
    this.#burst.reset();
    this.#nextWrite = undefined;
    const records = this.#queue.splice(0);
    if (records.length === 0) {
      return;
    }
    let added: StoredEntry[];
    try {
      added = await this.store.append(await this.#sign(records));
    } catch (error) {
      this.#queue = [...records, ...this.#queue];
      this.#retry = setTimeout(() => void this.flush(), RETRY_MS).unref();
      throw error;
    }
    this.#added.emit(added);
    this.#appended.emit(added.flatMap((entry) => understand(entry) ?? []));
  }

  /**
   * A record is stamped after its causes and after all else in its channel, whatever the wall
   * clock says. Sorting by time then gives the true order, and pages need no walk of the graph.
   */
  async #sign(records: Drafted[]): Promise<Entry[]> {
    const channels = new Set(records.map((record) => record.channel));
    const own = new Set(records.map((record) => record.hash));
    const causes = records.flatMap((record) => record.caused_by).filter((hash) => !own.has(hash));
    const now = Date.now();
    // The clock counts whole milliseconds, and several writes may fall in one.
    const floor = Math.floor(this.#lastTime) === now ? this.#lastTime : now - TICK_MS;
    const latest = await this.store.raw.latestTime([...channels], sortCauses(causes), floor);
    const start = Math.max(Date.now(), latest + TICK_MS);
    const signed = records.map(async (record, index) => {
      const time = Number((start + index * TICK_MS).toFixed(3));
      this.#lastTime = time;
      const position = { hash: record.hash, time };
      const signature = await (records.length < BURST
        ? this.#identity.sign(position)
        : this.#identity.signAside(position));
      return { ...record, time, key: this.#identity.key, signature };
    });
    return Promise.all(signed);
  }
}
