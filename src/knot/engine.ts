import { existsSync } from 'node:fs';
import { messageOf } from '../common/errors';
import { Delays } from './delays';
import { keyOf, knotsOf, type Knot, type RigDefinition } from './format/definitions';
import { Intake } from './intake';
import { writeState } from './output/state-file';
import type { RigParts } from './parts';
import { ensureFolders, logRegistrations } from './registry';
import { Runner } from './runner';
import type { Seen } from './watch/seen';

/** Under the five seconds that readers of `state.json` count on. */
const STATE_MS = 4000;
const STATE_SOON_MS = 200;
const IDLE_MS = 500;

/** A rig while it is at work: it watches, runs and reports. */
export class Engine {
  readonly intake: Intake;
  readonly runner: Runner;
  readonly #delays: Delays;
  #registered: RigDefinition | undefined;
  #watched: Knot[] = [];
  #stateTimer: NodeJS.Timeout | undefined;
  #isStateDue = false;
  #idleTimer: NodeJS.Timeout | undefined;
  #hasWorked = false;
  #isStopped = false;

  constructor(
    private readonly parts: RigParts,
    seen: Seen,
  ) {
    this.#delays = new Delays(parts);
    this.runner = new Runner(parts, () => this.intake);
    this.intake = new Intake(parts, seen, (id) => this.runner.running.has(id));
  }

  /** It has looked at every strand, and has nothing that it could run or is about to. */
  get isIdle(): boolean {
    const { intake, runner } = this;
    const hasWork = runner.running.size > 0 || runner.due.length > 0 || this.#hasWorked;
    return !hasWork && intake.strands.isSettled && !intake.bursts.isGrowing;
  }

  /** Takes up the definition as it is now. */
  register(): Promise<void> {
    const { definition, standing, logs, warn } = this.parts;
    const rig = definition();
    if (!existsSync(rig.folder)) {
      return this.intake.strands.watch([], { forgets: false });
    }
    logRegistrations(logs, this.#registered, rig);
    this.#registered = rig;
    this.#watched = [...knotsOf(rig), ...this.#watched.filter((knot) => isBroken(knot, rig))];
    const allowed = this.#watched.filter(({ strandFolder }) => standing.coversFolder(strandFolder));
    const forgets = rig.problems.every(({ severity }) => severity !== 'error');
    return this.intake.strands.watch(ensureFolders(allowed, logs, warn), { forgets });
  }

  /** Starts what is due, and says so in the rig's files. */
  proceed(): void {
    const { standing, definition } = this.parts;
    if (this.#isStopped) {
      return;
    }
    if (!standing.isPaused && !standing.lacking(definition())) {
      this.runner.proceed();
    }
    this.#delays.follow();
    if (this.runner.running.size > 0) {
      clearTimeout(this.#idleTimer);
      this.#idleTimer = undefined;
      this.#hasWorked = true;
    } else if (this.#hasWorked) {
      this.#idleTimer ??= setTimeout(() => this.#onIdle(), IDLE_MS);
    }
    if (!this.#isStateDue) {
      this.#isStateDue = true;
      this.#scheduleState(STATE_SOON_MS);
    }
  }

  async stop(): Promise<void> {
    this.#isStopped = true;
    this.#delays.dispose();
    clearTimeout(this.#idleTimer);
    clearTimeout(this.#stateTimer);
    await this.runner.interrupt();
    await this.intake.close();
    if (existsSync(this.parts.definition().folder)) {
      logRegistrations(this.parts.logs, this.#registered, undefined);
    }
    this.#writeState();
  }

  #onIdle(): void {
    this.#idleTimer = undefined;
    this.#hasWorked = false;
    if (this.runner.due.length === 0) {
      this.parts.logs.ofRig('QueueIdle', {});
    }
    this.parts.changed();
  }

  #scheduleState(delayMs: number): void {
    clearTimeout(this.#stateTimer);
    this.#stateTimer = setTimeout(() => {
      this.#isStateDue = false;
      this.#writeState();
      this.#scheduleState(STATE_MS);
    }, delayMs);
  }

  /** Not into a rig that has been deleted, which that would bring back. */
  #writeState(): void {
    const { definition, statuses, queue, warn } = this.parts;
    const rig = definition();
    const waiting = queue.entries.filter(({ id }) => !this.runner.running.has(id));
    try {
      if (existsSync(rig.folder)) {
        writeState(rig, statuses.looms(rig), waiting);
      }
    } catch (error) {
      warn(`Cannot write the state of ${rig.name}: ${messageOf(error).replace(/,.*/, '')}`);
    }
  }
}

/** Such a knot still has its changes queued, or another knot of its folder would use them up. */
function isBroken(knot: Knot, rig: RigDefinition): boolean {
  return (
    rig.problems.some(({ file, severity }) => file === knot.file && severity === 'error') &&
    !knotsOf(rig).some((each) => each.file === knot.file || keyOf(each) === keyOf(knot))
  );
}
