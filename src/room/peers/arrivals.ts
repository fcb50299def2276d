import { compare, type Position } from '../../ledger/folds/order';
import type { Hash, Interaction } from '../../ledger/record';

/** More records than this at once are a catch-up, of which a watcher needs only the last page. */
const MOST_AT_ONCE = 500;

/**
 * Tells when the records that come for a member's conversation cannot just be added to what a
 * watcher has. One that comes late may belong in the middle of a reply, or change a later row.
 */
export class Arrivals {
  readonly #unfolded = new Set<Hash>();
  #newest: Position | undefined;

  add(records: Interaction[]): void {
    records.filter(({ synced }) => synced).forEach(({ hash }) => this.#unfolded.add(hash));
  }

  /** Notes that what the watcher has may rest on records up to this one. */
  reach(position: Position | undefined): void {
    if (position && (!this.#newest || compare(position, this.#newest) > 0)) {
      this.#newest = position;
    }
  }

  /** Takes the records that are about to be folded, and answers whether to read afresh instead. */
  upset(records: Interaction[]): boolean {
    const newest = this.#newest;
    const fresh = records.filter(({ hash }) => this.#unfolded.delete(hash));
    records.forEach((record) => this.reach(record));
    return (
      fresh.length > MOST_AT_ONCE || fresh.some((record) => newest && compare(record, newest) < 0)
    );
  }
}
