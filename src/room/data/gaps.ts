import { erasureArtifactOf, isErasure, isErasureOf } from '../../ledger/erasure';
import { scan } from '../../ledger/reader';
import type { Entry } from '../../ledger/record';
import type { Store } from '../../ledger/store';
import { shortHash } from '../story/layout';
import { BadLine } from './bad-line';

const FAULT =
  'has lost its patch, and no erasure accounts for that. ' +
  'If the ledger that it came from is damaged, use "quipu import --accept-lost"';

/** Checks that each record without a patch was erased. Else anyone could blank a record unseen. */
export class Gaps {
  readonly #gaps: { line: number; entry: Entry }[] = [];
  /** The file's, by artifact and without their patches. */
  readonly #erasures = new Map<string, Entry[]>();

  add(line: number, entry: Entry): void {
    if (entry.patch === null) {
      this.#gaps.push({ line, entry });
    }
    if (isErasure(entry)) {
      this.#note(entry);
    }
  }

  /** After the last line. Rejects for the first one that nothing accounts for. */
  async check(store: Store): Promise<void> {
    if (this.#gaps.length > 0) {
      for await (const entry of scan(store, { verbs: ['record.erased'] })) {
        this.#note(entry);
      }
    }
    for (const { line, entry } of this.#gaps) {
      const erasures = this.#erasures.get(erasureArtifactOf(entry)) ?? [];
      if (!erasures.some((erasure) => isErasureOf(erasure, entry))) {
        throw new BadLine(line, `(record ${shortHash(entry.hash)}) ${FAULT}`);
      }
    }
  }

  #note(erasure: Entry): void {
    const { artifact } = erasure.target;
    const others = this.#erasures.get(artifact) ?? [];
    others.push({ ...erasure, patch: null });
    this.#erasures.set(artifact, others);
  }
}
