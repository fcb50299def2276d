import path from 'node:path';
import type { Disposable } from '../common/emitter';
import { messageOf } from '../common/errors';
import { sha256 } from '../ledger/hash';
import { realPath } from '../room/permissions/real-path';
import type { RigListener } from '../room/rig/slot';
import type { ActiveRig } from '../room/rig/views';
import type { WholeRoom } from '../room/whole-room';
import { Causes } from './causes';
import { Engine } from './engine';
import type { RigDefinition, RigPlace } from './format/definitions';
import { readRig } from './format/read-rig';
import { Journal } from './journal';
import { isRuntimeFile, isTieOff } from './output/layout';
import { Logs } from './output/logs';
import { Pace } from './pace';
import type { RigParts } from './parts';
import { Queue } from './queue';
import { Standing } from './standing';
import { MOST_RUNS_SHOWN, Statuses } from './statuses';
import { describeRig } from './view';
import { watchDefinitions } from './watch/definitions';
import { Seen } from './watch/seen';

/** One rig of a room. Until it is started it is only read, and nothing in its folder is written. */
export class Rig {
  readonly parts: RigParts;
  engine: Engine | undefined;
  readonly #place: RigPlace;
  readonly #warned = new Set<string>();
  readonly #exclusion: Disposable;
  #definition: RigDefinition;
  #watch: { close: () => Promise<void> } | undefined;
  #view: ActiveRig | undefined;
  #isStepDue = false;

  constructor(
    room: WholeRoom,
    readonly name: string,
    private readonly listener: RigListener,
  ) {
    const root = room.site.folder;
    const folder = path.join(root, name);
    const journal = new Journal(room.ledger);
    const warn = (message: string): void => this.#warn(message);
    this.#place = { root, folder, userHome: room.permissions.userHome };
    this.#definition = readRig(this.#place);
    this.parts = {
      room,
      definition: () => this.#definition,
      standing: new Standing(room.ledger, root, name),
      queue: new Queue(folder),
      journal,
      causes: new Causes(room, journal),
      pace: new Pace(room, journal),
      logs: new Logs(folder, warn),
      statuses: new Statuses(),
      tell: listener.onNews,
      warn,
      changed: () => this.#changed(),
    };
    // What the rig writes while an agent's command runs is not that agent's work.
    const real = realPath(folder);
    this.#exclusion = room.files.checkouts.exclude(
      (file) => isRuntimeFile(real, file) || isTieOff(real, file),
    );
  }

  get view(): ActiveRig {
    this.#view ??= describeRig(this.parts, this.engine);
    return this.#view;
  }

  async load(): Promise<void> {
    const { standing, statuses, journal, queue, pace, warn } = this.parts;
    await standing.load();
    statuses.runs = await journal.latestRuns(this.name, MOST_RUNS_SHOWN);
    queue.load().forEach((file) => warn(`${file} is not an entry of the queue, and is skipped.`));
    await pace.load(this.name, queue.entries);
    this.#watch = await watchDefinitions(
      this.#place.folder,
      () => void this.reload().catch((error: unknown) => warn(messageOf(error))),
      (error) => warn(`Cannot watch ${this.#place.folder}: ${messageOf(error)}`),
    );
  }

  async reload(): Promise<void> {
    this.#definition = readRig(this.#place);
    const registered = this.engine?.register();
    this.#changed();
    await registered;
  }

  /** Resolves once every strand has been looked at. */
  start(): Promise<void> {
    const { scratch } = this.parts.room.site;
    const memory = path.join(
      path.dirname(scratch),
      'rigs',
      `${sha256(this.name).slice(0, 16)}.json`,
    );
    this.engine ??= new Engine(this.parts, new Seen(memory));
    return this.reload();
  }

  async stop(): Promise<void> {
    const { engine } = this;
    this.engine = undefined;
    await engine?.stop();
    this.#changed();
  }

  async close(): Promise<void> {
    await this.#watch?.close();
    await this.stop();
    this.#exclusion.dispose();
  }

  /** A burst of changes makes one step, and one view. */
  #changed(): void {
    this.#view = undefined;
    if (this.#isStepDue) {
      return;
    }
    this.#isStepDue = true;
    setImmediate(() => {
      this.#isStepDue = false;
      if (!this.parts.room.closing.aborted) {
        this.engine?.proceed();
        this.#view = undefined;
        this.listener.onChange();
      }
    });
  }

  #warn(message: string): void {
    if (!this.#warned.has(message)) {
      this.#warned.add(message);
      this.parts.room.log.warn(message);
      this.listener.onNews({ type: 'warning', message });
    }
  }
}
