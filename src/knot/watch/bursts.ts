import type { Change } from './seen';

/** More changes than this at once wait for the owner, since each costs a run. */
export const MOST_AT_ONCE = 20;
/** Changes that are no further apart than this came at once. */
const AT_ONCE_MS = 1000;

/** Holds back a burst of changes, such as a branch switch makes. */
export class Bursts {
  /** By file. */
  readonly held = new Map<string, Change>();
  #recent: { file: string; time: number }[] = [];
  #growing: NodeJS.Timeout | undefined;

  constructor(private readonly onQuiet: () => void) {}

  get isGrowing(): boolean {
    return this.#growing !== undefined;
  }

  /** Answers with the changes that may go on. Held `files` that have none are back as they were. */
  pass(found: Change[], files: string[]): Change[] {
    const time = performance.now();
    const kept = new Set(found.filter((each) => this.#holds(each)).map(({ file }) => file));
    const changes = found.filter(({ file }) => !kept.has(file));
    files.filter((file) => !kept.has(file)).forEach((file) => this.held.delete(file));
    this.#recent = [
      ...this.#recent.filter((each) => time - each.time < AT_ONCE_MS),
      ...changes.map(({ file }) => ({ file, time })),
    ];
    const count = new Set(this.#recent.map(({ file }) => file)).size;
    if (changes.length === 0 || (count <= MOST_AT_ONCE && !this.isGrowing)) {
      return changes;
    }
    changes.forEach((change) => this.held.set(change.file, change));
    clearTimeout(this.#growing);
    this.#growing = setTimeout(() => {
      this.#growing = undefined;
      this.onQuiet();
    }, AT_ONCE_MS);
    return [];
  }

  dispose(): void {
    clearTimeout(this.#growing);
  }

  /** To hear of a held change again is no reason to let it through. */
  #holds({ file, look }: Change): boolean {
    return this.held.has(file) && this.held.get(file)?.look?.digest === look?.digest;
  }
}
