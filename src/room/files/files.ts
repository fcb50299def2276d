import { Emitter, type Disposable } from '../../common/emitter';
import { messageOf } from '../../common/errors';
import type { Log } from '../../common/log';
import { Serial } from '../../common/serial';
import type { Ledger } from '../../ledger/ledger';
import { ROOM_CHANNEL } from '../../ledger/record';
import { QUIPU } from '../authors';
import { newId } from '../ids';
import type { Switch } from './checkout/contract';
import type { Checkouts } from './checkouts';
import { Claims } from './claims';
import { Recorder, type Sighting } from './recorder';
import { Shelf } from './shelf';
import { Suspects } from './suspects';
import type { OnRecord, TrackedFile } from './tracked-file';
import { writeBack, type Delay } from './write-back';

/** Lets a program finish writing, and an agent report the call that did it. */
const QUIET_MS = 200;
const RETRY_MS = 500;

/** Opens a file by its real path, with all that is on disk recorded. */
export type Open = (file: string) => Promise<TrackedFile>;

/** Keeps the ledger and the disk in step, one task at a time. */
export class Files {
  readonly claims = new Claims();
  readonly suspects = new Suspects();
  readonly recorder: Recorder;
  readonly #shelf: Shelf;
  readonly #tasks = new Serial();
  /** The files whose merge is not on disk. */
  readonly #delays = new Map<string, Delay>();
  readonly #troubles = new Emitter<string>();
  readonly #expected = new Set<Promise<unknown>>();
  #timer: NodeJS.Timeout | undefined;
  #lastTrouble: string | undefined;
  #isClosed = false;

  constructor(
    readonly ledger: Ledger,
    readonly checkouts: Checkouts,
    private readonly log: Log,
    onRecord: OnRecord,
    allowance: () => number,
  ) {
    const { claims, suspects } = this;
    this.recorder = new Recorder({ ledger, checkouts, claims, suspects, log, allowance });
    this.#shelf = new Shelf(ledger, checkouts, onRecord);
    checkouts.onDidChange(() => this.schedule(QUIET_MS));
  }

  /** What the owner should hear of, as a sentence. */
  onTrouble(listener: (message: string) => void): Disposable {
    return this.#troubles.on(listener);
  }

  report(trouble: string): void {
    this.#troubles.emit(trouble);
  }

  /** Resolves when every later change around an agent's folder will be noticed. */
  async watch(agentFolder: string): Promise<void> {
    const trouble = await this.checkouts.watch(agentFolder);
    if (trouble && trouble !== this.#lastTrouble) {
      this.#lastTrouble = trouble;
      this.#troubles.emit(trouble);
    }
  }

  /** Why a file does not hold its merge, if it does not. */
  delayOf(file: string): Delay | undefined {
    return this.#delays.get(file);
  }

  /** Runs a task that nothing else comes between, then writes back the files that it opened. */
  use<Value>(task: (open: Open) => Promise<Value>): Promise<Value> {
    return this.#run((touched) =>
      task(async (file) => {
        const tracked = await this.#shelf.open(file);
        if (!tracked.seen && this.suspects.hasCommand) {
          await this.#sweep(touched);
        }
        await this.#catchUp([{ tracked }], touched);
        return tracked;
      }),
    );
  }

  /** The same for a task that only reads the history, or records what is on disk by itself. */
  peek<Value>(file: string, task: (tracked: TrackedFile) => Value): Promise<Value> {
    return this.#run(async () => task(await this.#shelf.open(file)));
  }

  /** Records what has changed in the watched folders, and in these files even if nothing saw it. */
  sweep(named: string[] = [], { onlyThese = false } = {}): Promise<void> {
    return this.#run((touched) => this.#sweep(touched, named, onlyThese));
  }

  /** Drops all that it has in memory of a file whose history has been erased. */
  forget(file: string): void {
    this.#shelf.outdate(file);
    this.#delays.delete(file);
  }

  /** Makes `close` wait for work that has yet to hand in its tasks. */
  expect(work: Promise<unknown>): void {
    this.#expected.add(work);
    void work.finally(() => this.#expected.delete(work));
  }

  /** Sweeps after a while, and tries again to write what has had to wait. */
  schedule(delayMs = QUIET_MS): void {
    if (!this.#isClosed) {
      this.#timer ??= setTimeout(() => {
        this.#timer = undefined;
        this.#tidy().catch((error: unknown) => this.log.warn(messageOf(error)));
      }, delayMs).unref();
    }
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    clearTimeout(this.#timer);
    await Promise.all(this.#expected);
    await this.#tasks.drained();
    await this.checkouts.close();
  }

  async #tidy(): Promise<void> {
    const waiting = [...this.#delays].filter(([, { isFailure }]) => !isFailure);
    // What a running command has written is taken when it ends, and not half done.
    const sweep = this.suspects.hasCommand ? undefined : this.sweep();
    await Promise.all([sweep, ...waiting.map(([file]) => this.use((open) => open(file)))]);
  }

  #run<Value>(task: (touched: Set<TrackedFile>) => Promise<Value>): Promise<Value> {
    return this.#tasks.run(async () => {
      const touched = new Set<TrackedFile>();
      await this.#shelf.dropOutdated();
      try {
        return await task(touched);
      } finally {
        for (const tracked of touched) {
          this.#noteDelay(tracked, await writeBack(tracked, this));
        }
        await this.#shelf.trim();
      }
    });
  }

  async #sweep(touched: Set<TrackedFile>, named: string[] = [], onlyThese = false): Promise<void> {
    // That a command names a file is no sign that it has changed it.
    const changes = new Map<string, Sighting['change']>(
      named.map((file) => [file, this.suspects.editsOf(file).length > 0 ? {} : undefined]),
    );
    for (const [folder, checkout] of onlyThese ? [] : this.checkouts.watched) {
      const { files, switched } = await checkout.takeChanges();
      if (switched) {
        this.#recordSwitch(folder, switched);
      }
      files.forEach((change) => changes.set(change.file, change));
    }
    const sightings: Sighting[] = [];
    for (const [file, change] of changes) {
      // Whoever has claimed it says when it is done.
      if (this.claims.holderOf(file) === undefined || named.includes(file)) {
        sightings.push({ tracked: await this.#shelf.open(file), change });
      }
    }
    await this.#catchUp(sightings, touched);
  }

  async #catchUp(sightings: Sighting[], touched: Set<TrackedFile>): Promise<void> {
    sightings.forEach(({ tracked }) => touched.add(tracked));
    await this.recorder.catchUp(sightings);
  }

  /** Each file that the switch has changed gets its outside edit when it is next used. */
  #recordSwitch(folder: string, switched: Switch): void {
    const suspect = this.suspects.behindSwitch(folder);
    this.ledger.append({
      author: suspect?.writer.agent ?? QUIPU,
      channel: ROOM_CHANNEL,
      artifact: `checkout:${newId()}`,
      verb: 'workspace.switched',
      patch: { ...switched, folder: this.checkouts.pathOf(folder) },
      causes: suspect ? [suspect.record.head] : [],
      effect: 'workspace',
    });
    for (const tracked of switched.fileCount > 0 ? this.#shelf.all : []) {
      if (this.claims.holderOf(tracked.file) === undefined) {
        tracked.noteSwitch();
      }
    }
  }

  #noteDelay({ file, path }: TrackedFile, delay: Delay | undefined): void {
    if (!delay) {
      this.#delays.delete(file);
      return;
    }
    if (!delay.isFailure) {
      this.schedule(RETRY_MS);
    } else if (this.#delays.get(file)?.reason !== delay.reason) {
      this.#troubles.emit(`Cannot write the merged ${path}; it is in the ledger. ${delay.reason}`);
    }
    this.#delays.set(file, delay);
  }
}
