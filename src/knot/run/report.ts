import { messageOf } from '../../common/errors';
import type { Patch } from '../../ledger/verbs';
import type { Knot } from '../format/definitions';
import { tieOffFile } from '../output/layout';
import { refuseLinks } from '../output/links';
import { appendSection, type Section } from '../output/tie-off';
import type { RigParts } from '../parts';
import type { Task } from '../queue';
import type { AttemptListener } from './attempts';
import type { Delivery } from './events';
import type { Skip } from './strand';

export type Ending = Pick<Patch<'run.ended'>, 'outcome' | 'detail' | 'commit'>;

/** Says how one run goes: in its tie-off, the logs and its knot's status. */
export class Report implements AttemptListener {
  readonly tieOff: string;
  readonly #strand: { knot_id: string; strand_path: string };
  #facts: Section['facts'];

  constructor(
    private readonly parts: RigParts,
    private readonly task: Task,
  ) {
    this.tieOff = tieOffFile(parts.definition().folder, { loom: task.loom, id: task.knot });
    this.#strand = { knot_id: task.knot, strand_path: task.file };
  }

  skipped({ skip, reason }: Skip): Ending {
    this.parts.logs.ofLoom(this.task.loom, skip, { ...this.#strand, reason });
    return { outcome: 'skipped', detail: reason };
  }

  began(facts: Section['facts']): void {
    const { logs, statuses, changed } = this.parts;
    this.#facts = facts;
    logs.ofLoom(this.task.loom, 'KnotProcessing', this.#strand);
    statuses.set(this.task, 'processing');
    changed();
  }

  resumed(sessionId: string, attempt: number): void {
    const fields = { ...this.#strand, session_id: sessionId, attempt };
    this.parts.logs.ofLoom(this.task.loom, 'SessionResumed', fields);
  }

  wasEmpty(attempt: number): void {
    this.parts.logs.ofLoom(this.task.loom, 'KnotEmptyResponse', { ...this.#strand, attempt });
  }

  tieOn(body: string): void {
    const { file: strand, kind, knot } = this.task;
    refuseLinks(this.parts.definition().folder, this.tieOff);
    appendSection(this.tieOff, { knot, kind, strand, facts: this.#facts, body });
  }

  dispatched(deliveries: Delivery[]): void {
    if (deliveries.length > 0) {
      this.parts.logs.ofLoom(this.task.loom, 'EventsDispatched', {
        ...this.#strand,
        dispatches: deliveries.map(({ event, knot }) => [event, knot.id, knot.loom]),
      });
    }
  }

  lackedEvents(subscribers: Knot[]): void {
    const expected = new Set(subscribers.flatMap(({ event }) => event?.id ?? []));
    const fields = { ...this.#strand, expected_events: [...expected] };
    this.parts.logs.ofLoom(this.task.loom, 'KnotEventsMissing', fields);
  }

  completed(): void {
    const { logs, statuses } = this.parts;
    logs.ofLoom(this.task.loom, 'KnotCompleted', { ...this.#strand, tie_off_path: this.tieOff });
    logs.ofLoom(this.task.loom, 'StrandProcessed', { strand_path: this.task.file, error: null });
    statuses.set(this.task, 'completed');
  }

  failed(error: string): Ending {
    try {
      this.tieOn(`Processing failed: ${error}`);
    } catch (failure) {
      this.parts.warn(`Cannot write ${this.tieOff}: ${messageOf(failure)}`);
    }
    return this.#endBadly('failed', error);
  }

  timedOut(detail: string): Ending {
    const error = `timeout: ${detail}`;
    this.parts.logs.ofRig('TimeoutExceeded', { loom_id: this.task.loom, ...this.#strand, error });
    return this.#endBadly('failed', error);
  }

  cancelled(): Ending {
    return this.#endBadly('cancelled', 'cancelled by the owner');
  }

  interrupted(): void {
    this.parts.statuses.set(this.task, 'idle');
  }

  #endBadly(outcome: 'failed' | 'cancelled', error: string): Ending {
    const { logs, statuses } = this.parts;
    logs.ofLoom(this.task.loom, 'KnotFailed', { ...this.#strand, error });
    logs.ofLoom(this.task.loom, 'StrandProcessed', { strand_path: this.task.file, error });
    statuses.set(this.task, 'failed', error);
    return { outcome, detail: error };
  }
}
