import type { Row } from '../ledger/folds/rows';
import { rowsOf } from '../ledger/folds/transcript';
import type { Drafted } from '../ledger/ledger';
import type { Interaction } from '../ledger/record';
import { UNSAVED_TIME } from './views';

/** More than a screen holds. The others of a burst can wait for the ledger. */
const MOST_NEW_ROWS = 50;

/**
 * Rows for what an agent has just reported, until the ledger has them. They are made by the same
 * folds, but never hold a request: nothing is offered to act on before it is on disk.
 */
export class Previews {
  readonly #records = new Map<string, Interaction[]>();
  readonly #changed = new Set<string>();
  readonly #taken = new Set<string>();
  #count = 0;

  /** Whether it changes a preview. */
  add(draft: Drafted): boolean {
    const { artifact } = draft.target;
    if (opensRow(draft)) {
      this.#records.set(artifact, []);
    }
    const records = draft.verb === 'tool.asked' ? undefined : this.#records.get(artifact);
    if (records) {
      records.push({ ...draft, time: UNSAVED_TIME + this.#count++, key: '', signature: '' });
      this.#changed.add(artifact);
    }
    return records !== undefined;
  }

  /** Ends the preview of a row that has come from the ledger, and answers whether it had one. */
  end(row: string): boolean {
    this.#changed.delete(row);
    this.#taken.delete(row);
    return this.#records.delete(row);
  }

  takeChanged(): Row[] {
    const due = [...this.#changed].filter(
      (artifact, index, { length }) => index >= length - MOST_NEW_ROWS || this.#taken.has(artifact),
    );
    this.#changed.clear();
    due.forEach((artifact) => this.#taken.add(artifact));
    return due.flatMap((artifact) => rowsOf(this.#records.get(artifact) ?? []));
  }
}

function opensRow({ verb, patch }: Drafted): boolean {
  const isText = verb === 'turn.said' || verb === 'turn.thought' || verb === 'turn.quoted';
  return isText ? patch.offset === 0 : verb === 'tool.requested';
}
