import { messageOf } from '../../common/errors';
import { Serial } from '../../common/serial';
import { pathBelow } from '../../policy/path-below';
import { keyOf, type Knot } from '../format/definitions';
import { isRuntimeFile, isTieOff } from '../output/layout';
import { MOST_AT_ONCE } from './bursts';
import { Debouncer } from './debouncer';
import { watchFolder, type FolderWatch } from './folder';
import { lookAt, type Change, type Seen } from './seen';
import { missedByBroken, olderThanKnots, skipsFor, type Skip } from './skips';
import { isTempFile } from './temp-files';

/** An atomic save may take this long from removing the old file to putting the new one there. */
const DELETION_WAIT_MS = 1200;

export interface StrandListener {
  /** `files` were looked at, and `changes` is what came of it. */
  onChanges: (changes: Change[], batch: { files: string[]; isAtStart: boolean }) => Promise<void>;
  onSkips: (skips: Skip[]) => void;
  onSettled: () => void;
  warn: (message: string) => void;
}

/** Watches the folders of a rig's knots. Of folders that lie in each other, the deepest has a file. */
export class Strands {
  readonly #watchers = new Map<string, FolderWatch>();
  readonly #debouncer = new Debouncer((files) => void this.#run(() => this.#onDue(files)));
  readonly #missing = new Set<string>();
  /** Saved as they were. A program that keeps touching one is told of once until it changes. */
  readonly #resaved = new Set<string>();
  readonly #tasks = new Serial();
  #taskCount = 0;
  #isStale = false;
  #isClosed = false;
  #knots: Knot[] = [];

  constructor(
    private readonly rig: string,
    private readonly seen: Seen,
    private readonly listener: StrandListener,
  ) {}

  get isSettled(): boolean {
    return this.#taskCount === 0 && this.#debouncer.isEmpty;
  }

  /** With `forgets`, knots that are gone count as new if they come back. Broken ones should not. */
  watch(knots: Knot[], { forgets }: { forgets: boolean }): Promise<void> {
    return this.#run(async () => {
      const isKnown = (knot: Knot): boolean =>
        this.seen.knots.get(keyOf(knot)) === knot.strandFolder;
      const folders = new Set(knots.map(({ strandFolder }) => strandFolder));
      this.#knots = knots;
      await this.#unwatch([...this.#watchers.keys()].filter((folder) => !folders.has(folder)));

      const files = await this.#attach([...folders].filter((each) => !this.#watchers.has(each)));
      const { changes } = await this.#examine(files);
      // A strand that is older than a knot is not run unasked.
      const found = changes.map((change) => ({ ...change, knots: change.knots.filter(isKnown) }));
      const older = olderThanKnots(changes, isKnown);
      const present = knots.map((knot) => [keyOf(knot), knot.strandFolder] as const);
      this.seen.noteKnots(new Map([...(forgets ? [] : this.seen.knots), ...present]));
      this.acknowledge(found.filter((change) => change.knots.length === 0));
      const due = found.filter((change) => change.knots.length > 0);
      this.listener.onSkips([...older, ...missedByBroken(changes, this.seen, knots)]);
      await this.listener.onChanges(due, { files, isAtStart: true });
    });
  }

  /** Saved at once, or a crash would have the changes found, and run, again. */
  acknowledge(changes: Pick<Change, 'file' | 'look'>[]): void {
    changes.forEach(({ file, look }) => this.seen.note(file, look));
    this.seen.save();
  }

  /** Runs a task that no look at the strands comes between. */
  exclusively<Value>(task: () => Promise<Value>): Promise<Value> {
    return this.#tasks.run(task);
  }

  /** Has a file looked at, without waiting to hear of it. */
  nudge(file: string): void {
    this.#debouncer.add(file);
  }

  defer(file: string, ms: number): void {
    this.#debouncer.defer(file, ms);
  }

  knotsOf(file: string): Knot[] {
    const around = this.#knots.filter(({ strandFolder }) => this.isIn(strandFolder, file));
    const deepest = Math.max(...around.map(({ strandFolder }) => strandFolder.length));
    return around.filter(({ strandFolder }) => strandFolder.length === deepest);
  }

  isIn(folder: string, file: string): boolean {
    return Boolean(pathBelow(folder, file)) && !this.#skips(folder, file) && !isTempFile(file);
  }

  /** The strands that a knot has. */
  of(knot: Knot): string[] {
    return [...this.seen.files.keys()].filter((file) => this.isIn(knot.strandFolder, file)).sort();
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    await this.#tasks.drained();
    await this.#unwatch([...this.#watchers.keys()]);
    this.#debouncer.dispose();
  }

  /** Those of the files that differ from when they were last acknowledged, and those saved in vain. */
  async #examine(files: string[]): Promise<{ changes: Change[]; unchanged: string[] }> {
    const changes: Change[] = [];
    const unchanged: string[] = [];
    for (const file of files.toSorted()) {
      const earlier = this.seen.files.get(file);
      const look = await lookAt(file, earlier);
      const knots = this.knotsOf(file);
      if (knots.length > 0 && look?.digest !== earlier?.digest) {
        const unlessCreated = look ? 'Modified' : 'Deleted';
        changes.push({ file, kind: earlier ? unlessCreated : 'Created', look, knots });
        this.#resaved.delete(file);
      } else if (knots.length > 0 && look !== earlier) {
        this.seen.note(file, look);
        if (earlier?.savedAt !== undefined && look?.savedAt !== earlier.savedAt) {
          unchanged.push(file);
        }
      }
    }
    return { changes, unchanged };
  }

  /** Answers with the strands that the folders have, and those that they had. */
  async #attach(folders: string[]): Promise<string[]> {
    const files = new Set(folders.length > 0 ? this.seen.files.keys() : []);
    for (const folder of folders) {
      let hear = (file: string): void => void files.add(file);
      const watcher = await watchFolder(folder, {
        skips: (file) => this.#skips(folder, file),
        onPath: (file) => this.isIn(folder, file) && hear(file),
        onStale: () => this.#reattach(),
        onError: (error) => this.listener.warn(`Cannot watch ${folder}: ${messageOf(error)}`),
      });
      this.#watchers.set(folder, watcher);
      hear = (file) => this.#debouncer.add(file);
    }
    return [...files].filter((file) => folders.includes(this.knotsOf(file)[0]?.strandFolder ?? ''));
  }

  /** All of them, since chokidar's watchers share what they hold of a folder that is gone. */
  #reattach(): void {
    if (this.#isStale) {
      return;
    }
    this.#isStale = true;
    void this.#run(async () => {
      const folders = [...this.#watchers.keys()];
      await this.#unwatch(folders);
      this.#isStale = false;
      (await this.#attach(folders)).forEach((file) => this.#debouncer.add(file));
    });
  }

  async #unwatch(folders: string[]): Promise<void> {
    for (const folder of folders) {
      await this.#watchers.get(folder)?.close();
      this.#watchers.delete(folder);
    }
  }

  async #onDue(files: string[]): Promise<void> {
    const { changes, unchanged } = await this.#examine(files);
    // A burst is held in any case, and must not slip through in two halves.
    const isBurst = changes.length > MOST_AT_ONCE;
    const mayReturn = changes.filter(
      ({ file, kind }) => !isBurst && kind === 'Deleted' && !this.#missing.has(file),
    );
    files.forEach((file) => this.#missing.delete(file));
    for (const { file } of mayReturn) {
      this.#missing.add(file);
      this.#debouncer.add(file);
      this.#debouncer.defer(file, DELETION_WAIT_MS);
    }
    const certain = changes.filter(({ file }) => !this.#missing.has(file));
    const resaved = unchanged.filter((file) => !this.#resaved.has(file));
    resaved.forEach((file) => this.#resaved.add(file));
    this.listener.onSkips([
      ...resaved.flatMap((file) => skipsFor(this.knotsOf(file), file, 'unchanged')),
      ...missedByBroken(certain, this.seen, this.#knots),
    ]);
    await this.listener.onChanges(certain, { files, isAtStart: false });
  }

  /** What a rig writes is a strand only for a knot that watches the tie-offs on purpose. */
  #skips(folder: string, file: string): boolean {
    return (
      (pathBelow(folder, file) ?? '').split('/').includes('.git') ||
      isRuntimeFile(this.rig, file) ||
      (isTieOff(this.rig, file) && !isTieOff(this.rig, folder))
    );
  }

  async #run(task: () => Promise<void>): Promise<void> {
    if (this.#isClosed) {
      return;
    }
    this.#taskCount++;
    await this.#tasks.run(task).catch((error: unknown) => this.listener.warn(messageOf(error)));
    this.#taskCount--;
    this.listener.onSettled();
  }
}
