import { withBasis, withHeirs, type Hunk } from './parts';

/** Hunks that can stand together. However it is filled, each hunk is visited about once. */
export class Selection {
  readonly #kept = new Set<Hunk>();
  readonly #barred = new Set<Hunk>();

  has(hunk: Hunk): boolean {
    return this.#kept.has(hunk);
  }

  /** Takes the hunk with all that it is built on, unless something here stands in its way. */
  offer(hunk: Hunk): boolean {
    if (this.#barred.has(hunk) || this.#kept.has(hunk)) {
      return this.#kept.has(hunk);
    }
    for (const each of withBasis([hunk], (basis) => !this.#kept.has(basis))) {
      this.#kept.add(each);
      this.bar([...each.rivals]);
    }
    return true;
  }

  /** Keeps these out, with all that is built on them. */
  bar(hunks: Hunk[]): void {
    const isNew = (hunk: Hunk): boolean => !this.#barred.has(hunk);
    withHeirs(hunks.filter(isNew), isNew).forEach((hunk) => this.#barred.add(hunk));
  }
}
