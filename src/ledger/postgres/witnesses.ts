const MOST = 1000;

/** A row that was once seen. If it is gone, the database has lost records. */
export interface Witness {
  seq: string;
  /** Tells it from a row that got the same number after a restore. */
  arrived: string;
}

/** One row of each append since the feed was last read, which no cursor knows of yet. */
export class Witnesses {
  /** The transactions of those appends, until the feed has been read past them. */
  readonly transactions = new Set<string>();
  readonly #rows = new Set<Witness>();

  add(witness: Witness, tx: string): void {
    if (this.#rows.size < MOST) {
      this.#rows.add(witness);
    }
    if (this.transactions.size < MOST) {
      this.transactions.add(tx);
    }
  }

  list(): Witness[] {
    return [...this.#rows];
  }

  forget(witnesses: Witness[]): void {
    witnesses.forEach((witness) => this.#rows.delete(witness));
  }
}
