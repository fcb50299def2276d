import { existsSync } from 'node:fs';
import type { PackedEntry } from './patches';
import { remove } from './scrub';
import type { WordIndex } from './words/word-index';

/**
 * What is derived from entries holds only while they stay as they are. It goes ahead of a change, so
 * that no crash can leave the one without the other.
 */
export class Caches {
  constructor(
    /** The file in which the room keeps its folds. */
    private readonly folds: string,
    private readonly words: WordIndex,
  ) {}

  willChange(entries: PackedEntry[]): void {
    if (entries.length > 0) {
      this.#dropFolds();
    }
    // A synced one changes only the marks of the one that is held.
    entries.filter(({ synced }) => !synced).forEach((entry) => this.words.forget(entry));
  }

  willErase(): void {
    this.#dropFolds();
    this.words.forgetAll();
  }

  #dropFolds(): void {
    if (existsSync(this.folds)) {
      remove([this.folds]);
    }
  }
}
