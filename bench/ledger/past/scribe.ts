import type { Position } from '../../../src/ledger/folds/order';
import { hashContent, hashPatch, sortCauses } from '../../../src/ledger/hash';
import type { Identity } from '../../../src/ledger/identity';
import type { Draft } from '../../../src/ledger/ledger';
import { RECORD_VERSION, type Entry } from '../../../src/ledger/record';
import type { Store } from '../../../src/ledger/store';

/** A million records then span most of a year. */
const MS_PER_RECORD = 25_000;
const RECORDS_PER_WRITE = 2000;

/** Signs records as the ledger does, but dates them in the past and writes them by thousands. */
export class Scribe {
  count = 0;
  #time: number;
  #unsaved: Entry[] = [];
  #saving: Promise<unknown> = Promise.resolve();

  /** The last of `most` records is dated before now. */
  constructor(
    private readonly store: Store,
    private readonly identity: Identity,
    most: number,
  ) {
    this.#time = Date.now() - most * MS_PER_RECORD;
  }

  actorOf({ name }: Draft['author']): string {
    return `${name}@${this.identity.home}`;
  }

  write({ author, channel, artifact, verb, patch, causes, effect = 'pure' }: Draft): Position {
    const content = {
      v: RECORD_VERSION,
      actor: this.actorOf(author),
      role: author.role,
      channel,
      target: { artifact, anchor: '' },
      verb,
      patch,
      patch_hash: hashPatch(patch),
      effect,
      caused_by: sortCauses(causes),
    };
    const position = { hash: hashContent(content), time: (this.#time += MS_PER_RECORD) };
    const { key } = this.identity;
    this.#unsaved.push({ ...content, ...position, key, signature: this.identity.sign(position) });
    this.count++;
    return position;
  }

  /** The store's worker saves one batch while the next is being made. */
  async saveIfDue(): Promise<void> {
    if (this.#unsaved.length >= RECORDS_PER_WRITE) {
      await this.#saving;
      this.#saving = this.store.append(this.#unsaved.splice(0));
    }
  }

  async finish(): Promise<void> {
    await this.#saving;
    await this.store.append(this.#unsaved.splice(0));
  }
}
