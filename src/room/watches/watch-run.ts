import { setTimeout as sleep } from 'node:timers/promises';
import type { AgentSite } from '../../agents/contract';
import { messageOf } from '../../common/errors';
import { Serial } from '../../common/serial';
import { fireCountOf, isOwners, type Watch, type WatchEnd } from '../../ledger/folds/watch';
import { describeExit } from '../../ledger/folds/watch-words';
import type { Ledger } from '../../ledger/ledger';
import type { Permissions } from '../permissions/permissions';
import { denialOf, runCommand } from './command';
import { record, recordEnd } from './records';
import { isLastRun, Trigger, type Finding } from './trigger';

/** Lines that come together, such as a stack trace, make one fire. */
const GATHER_MS = 200;
/** Between two fires of a command that keeps printing. */
const PAUSE_MS = 1000;
/** Between two looks at the clock. One long timer would stand still while the machine sleeps. */
const TICK_MS = 500;

export interface RunParts {
  ledger: Ledger;
  permissions: Permissions;
  site: AgentSite;
}

/** Runs the command of one watch, and records its fires and the end that it comes to by itself. */
export class WatchRun {
  /** Resolves when none of its processes is left. Never rejects. */
  readonly done: Promise<void>;
  readonly #stop = new AbortController();
  readonly #fires = new Serial();
  readonly #trigger: Trigger;
  #count: number;
  #firedAt = -Infinity;
  #timer: NodeJS.Timeout | undefined;
  /** Why the command was stopped, to be recorded after what it had printed by then. */
  #ending: WatchEnd | undefined;
  #isOver = false;

  constructor(
    private readonly parts: RunParts,
    private readonly watch: Watch,
    after: Promise<unknown>,
  ) {
    this.#trigger = new Trigger(watch);
    this.#count = fireCountOf(watch);
    this.done = after.then(() => this.#run());
  }

  /** For a watch that has ended: nothing more is recorded. */
  cancel(): void {
    this.#isOver = true;
    this.#stop.abort();
  }

  /** For a room that closes: what has been seen is recorded, and the watch stays armed. */
  suspend(): void {
    this.#stop.abort();
  }

  async #run(): Promise<void> {
    const { expiresAt, lifetimeSeconds } = this.watch;
    const deadline = Math.min(expiresAt, Date.now() + lifetimeSeconds * 1000);
    if (Date.now() >= deadline) {
      // While the room was closed, which may be days ago: that is worth no turn.
      this.#end({ reason: 'expired' });
      return;
    }
    const expiry = setInterval(() => {
      if (Date.now() >= deadline) {
        this.#stopFor({ reason: 'expired' });
      }
    }, TICK_MS);
    try {
      await this.#trigger.prepare();
      await this.#repeat();
    } catch (error) {
      this.#stopFor({ reason: 'failed', detail: messageOf(error) });
    }
    clearInterval(expiry);
    clearTimeout(this.#timer);
    await this.#fire(this.#trigger.take(), this.#ending);
    await this.#trigger.close();
  }

  async #repeat(): Promise<void> {
    const { watch } = this;
    const { signal } = this.#stop;
    while (!signal.aborted && (await this.#mayGoOn())) {
      const exit = await runCommand(watch, this.parts.site, signal, (chunks) => this.#read(chunks));
      if (exit && !this.#ending) {
        const end = { reason: 'exited', detail: describeExit(exit) } as const;
        await this.#fire(this.#trigger.endRun(exit), isLastRun(watch, exit) ? end : undefined);
      }
      await sleep((watch.everySeconds ?? 0) * 1000, undefined, { signal }).catch(() => undefined);
    }
  }

  async #read(chunks: AsyncIterable<string>): Promise<void> {
    try {
      await this.#trigger.read(chunks, this.#stop.signal, () => this.#fireSoon());
    } catch (error) {
      // Output that an escaped process holds open is cut off, which is no fault of the watch.
      if ((error as NodeJS.ErrnoException).code !== 'ERR_STREAM_PREMATURE_CLOSE') {
        this.#stopFor({ reason: 'failed', detail: messageOf(error) });
      }
    }
  }

  #fireSoon(): void {
    const delay = Math.max(GATHER_MS, this.#firedAt + PAUSE_MS - performance.now());
    this.#timer ??= setTimeout(() => {
      this.#timer = undefined;
      void this.#fire(this.#trigger.take());
    }, delay);
  }

  /** A last fire shares its write with the end, so that no crash can come between them. */
  #fire(finding: Finding | undefined, end?: WatchEnd): Promise<void> {
    this.#firedAt = performance.now();
    return this.#fires.run(async () => {
      const { watch } = this;
      const news = finding ?? (end && this.#owesWord(end) ? { output: '' } : undefined);
      if (news && (await this.#mayGoOn())) {
        const patch = { name: watch.name, count: ++this.#count, ...news };
        record(this.parts.ledger, watch, { verb: 'watch.fired', patch });
      }
      if (end ?? this.#count >= watch.maxFires) {
        this.#end(end ?? { reason: 'limit' });
      }
    });
  }

  /** An agent was told to wait for its watch, and would do so for ever after a silent end. */
  #owesWord({ reason }: WatchEnd): boolean {
    return !isOwners(this.watch) && (reason !== 'exited' || this.#count === 0);
  }

  /** Asked before each run and each fire: a rule, or a file that it hides, may be new. */
  async #mayGoOn(): Promise<boolean> {
    const { watch } = this;
    const detail = await denialOf(this.parts.permissions, watch.scope, watch).catch(messageOf);
    if (detail !== undefined) {
      this.#end({ reason: 'denied', detail });
    }
    return !this.#isOver;
  }

  #stopFor(end: WatchEnd): void {
    this.#ending ??= end;
    this.#stop.abort();
  }

  #end(end: WatchEnd): void {
    if (!this.#isOver) {
      recordEnd(this.parts.ledger, this.watch, end);
      this.cancel();
    }
  }
}
