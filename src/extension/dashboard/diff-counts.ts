import type { Disposable } from '../../common/emitter';
import type { Counter, Uncommitted } from '../../room/uncommitted';
import { childEnvironment } from '../environment';

const LEAST_REST_MS = 5000;
/** In a large repository, git gets no more than a tenth of the time. */
const REST_PER_WORK = 9;

/** The uncommitted changes in some folders, counted again and again while they are followed. */
export class DiffCounts implements Disposable {
  readonly #counts = new Map<string, Uncommitted | undefined>();
  #folders = new Set<string>();
  #counter: Promise<Counter> | undefined;
  #timer: NodeJS.Timeout | undefined;
  #isCounting = false;

  constructor(private readonly onChange: () => void) {}

  of(folder: string): Uncommitted | undefined {
    return this.#counts.get(folder);
  }

  /** Counts at once if one of them is new. With none, it rests. */
  follow(folders: string[]): void {
    const hasNew = folders.some((folder) => !this.#folders.has(folder));
    this.#folders = new Set(folders);
    if (hasNew && !this.#isCounting) {
      void this.#countAll();
    }
  }

  dispose(): void {
    this.follow([]);
    clearTimeout(this.#timer);
  }

  async #countAll(): Promise<void> {
    clearTimeout(this.#timer);
    this.#isCounting = true;
    this.#counter ??= import('../../room/uncommitted').then(({ makeCounter }) =>
      makeCounter(childEnvironment()),
    );
    const count = await this.#counter;
    const start = performance.now();
    // Asked anew at each step, since folders come and go meanwhile.
    const done = new Set<string>();
    const next = (): string | undefined => [...this.#folders].find((each) => !done.has(each));
    for (let folder = next(); folder !== undefined; folder = next()) {
      done.add(folder);
      this.#counts.set(folder, await count(folder));
      this.onChange();
    }
    this.#isCounting = false;
    if (this.#folders.size > 0) {
      const rest = Math.max(LEAST_REST_MS, REST_PER_WORK * (performance.now() - start));
      this.#timer = setTimeout(() => void this.#countAll(), rest);
    }
  }
}
