import type { KnotView, LoomView, RunView } from '../room/rig/views';
import { keyOf, type RigDefinition } from './format/definitions';
import { tieOffFile } from './output/layout';
import { timestamp } from './output/write';
import { knotOf, type Task } from './queue';

export const MOST_RUNS_SHOWN = 50;

type Status = Pick<KnotView, 'status' | 'lastStrand' | 'lastError' | 'lastEventAt'>;

/** How each knot has fared since the rig started, and the latest runs. */
export class Statuses {
  /** Newest first. */
  runs: RunView[] = [];
  readonly #byKnot = new Map<string, Status>();

  set(task: Task, status: Status['status'], lastError?: string): void {
    const lastEventAt = timestamp();
    this.#byKnot.set(knotOf(task), { status, lastStrand: task.file, lastError, lastEventAt });
  }

  addRun(run: RunView): void {
    this.runs = [run, ...this.runs.filter(({ id }) => id !== run.id)].slice(0, MOST_RUNS_SHOWN);
  }

  looms(rig: RigDefinition): LoomView[] {
    return rig.looms.map(({ id, folder, knots }) => ({
      id,
      folder,
      knots: knots.map((knot) => ({
        id: knot.id,
        file: knot.file,
        profile: knot.profile,
        strandFolder: knot.strandFolder,
        event: knot.event && { producer: knot.event.producer, id: knot.event.id },
        tieOff: tieOffFile(rig.folder, knot),
        ...(this.#byKnot.get(keyOf(knot)) ?? { status: 'idle' }),
      })),
    }));
  }
}
