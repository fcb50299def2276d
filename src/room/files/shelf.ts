import { readHistory } from '../../ledger/files/read-history';
import type { Ledger } from '../../ledger/ledger';
import type { Checkouts } from './checkouts';
import { TrackedFile, type OnRecord } from './tracked-file';

const MOST_FILES = 400;
const MOST_BYTES = 32 * 1024 * 1024;

/** The files that were used lately, so that an edit need not fold its file's history again. */
export class Shelf {
  /** By real path, the least recently used first. */
  readonly #files = new Map<string, TrackedFile>();
  readonly #outdated = new Set<string>();

  constructor(
    private readonly ledger: Ledger,
    private readonly checkouts: Checkouts,
    private readonly onRecord: OnRecord,
  ) {}

  get all(): TrackedFile[] {
    return [...this.#files.values()];
  }

  async open(file: string): Promise<TrackedFile> {
    const tracked = this.#files.get(file) ?? (await this.#load(file));
    this.#files.delete(file);
    this.#files.set(file, tracked);
    return tracked;
  }

  /** Its history is read again from the next task on. */
  outdate(file: string): void {
    this.#outdated.add(file);
  }

  /** Only between tasks, like `trim`. */
  async dropOutdated(): Promise<void> {
    if (this.#outdated.size > 0) {
      await this.ledger.flush();
      this.#outdated.forEach((file) => this.#files.delete(file));
      this.#outdated.clear();
    }
  }

  /** Only between tasks: a file that is dropped while in use would get two histories. */
  async trim(): Promise<void> {
    if (!this.#isFullerThan(1)) {
      return;
    }
    // A file that is loaded again must find all its records.
    await this.ledger.flush();
    // Those that nobody has looked at go first, as they hold no earlier bytes.
    for (const { file } of this.all.sort((a, b) => Number(!!a.seen) - Number(!!b.seen))) {
      if (!this.#isFullerThan(0.75)) {
        break;
      }
      this.#files.delete(file);
    }
  }

  #isFullerThan(share: number): boolean {
    const sizeOf = ({ seen }: TrackedFile): number =>
      seen?.type === 'file' ? seen.bytes.length : 0;
    return (
      this.#files.size > MOST_FILES * share ||
      this.all.reduce((sum, tracked) => sum + sizeOf(tracked), 0) > MOST_BYTES * share
    );
  }

  async #load(file: string): Promise<TrackedFile> {
    const { ledger, onRecord } = this;
    const path = this.checkouts.pathOf(file);
    const history = await readHistory(ledger.store, path, ledger.home);
    return new TrackedFile(path, file, history, { ledger, onRecord });
  }
}
