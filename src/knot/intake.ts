import type { Author } from '../ledger/ledger';
import type { Patch } from '../ledger/verbs';
import { QUIPU } from '../room/authors';
import type { CommandOf } from '../room/commands';
import { causeAfter, type Cause } from './causes';
import type { Knot } from './format/definitions';
import type { Story } from './journal';
import { refuseLinks } from './output/links';
import type { RigParts } from './parts';
import { identityOf, knotOf, type Entry, type Task } from './queue';
import { deliver, subscribersOf, type Delivery, type KnotEvent } from './run/events';
import { recordSkips } from './skips';
import { Bursts } from './watch/bursts';
import { lookAt, type Change, type Seen } from './watch/seen';
import { Strands } from './watch/strands';

export interface Arrival {
  task: Task;
  trigger: Patch<'strand.queued'>['trigger'];
  cause: Cause;
  author?: Author;
}

/** Turns changes, events and the owner's orders into entries of the queue. */
export class Intake {
  readonly strands: Strands;
  readonly bursts: Bursts;
  /** The run that last wrote each tie-off, for a knot that watches those. */
  readonly #tieOffs = new Map<string, Cause>();
  /** The chains whose cycle the owner has been told of, since one that fans out ends many times. */
  readonly #told = new Set<string | undefined>();

  constructor(
    private readonly parts: RigParts,
    seen: Seen,
    private readonly isRunning: (id: string) => boolean,
  ) {
    this.bursts = new Bursts(parts.changed);
    this.strands = new Strands(parts.definition().folder, seen, {
      onChanges: (changes, { files, isAtStart }) =>
        this.#take(this.bursts.pass(changes, files), isAtStart ? 'start' : 'watch'),
      onSkips: (skips) => recordSkips(parts, skips),
      onSettled: parts.changed,
      warn: parts.warn,
    });
  }

  /** Each is on record before it is in the queue, and there before its change is forgotten. */
  async add(arrivals: Arrival[]): Promise<void> {
    const { queue, room, changed } = this.parts;
    const entries = arrivals.flatMap((arrival) => this.#record(arrival) ?? []);
    await room.ledger.flush();
    const waiting = queue.entries.filter(({ id }) => !this.isRunning(id));
    const earlier = new Map(waiting.map((entry) => [identityOf(entry), entry]));
    for (const entry of entries) {
      queue.add(entry);
      const replaced = earlier.get(identityOf(entry));
      if (replaced) {
        this.drop(replaced, 'replaced');
      }
    }
    changed();
  }

  /** Takes an entry from the queue that has not run. */
  drop(entry: Entry, outcome: 'replaced' | 'cancelled', author = QUIPU): void {
    const { journal, queue, pace, definition } = this.parts;
    const { id, loom, knot, file, kind } = entry;
    const patch = { rig: definition().name, loom, knot, file, kind, outcome };
    journal.note(id, { verb: 'run.ended', patch }, [], author);
    queue.remove(id);
    pace.forget(id);
  }

  answerHeld({ count, isAccepted, isUnseen }: CommandOf<'answerHeld'>): Promise<void> {
    const { held } = this.bursts;
    return this.strands.exclusively(async () => {
      if (count !== held.size) {
        throw new Error(`${held.size} changes are held now, and not ${count}. Look at them again.`);
      }
      const changes = [...held.values()];
      if (isAccepted) {
        await this.#take(changes, 'watch', isUnseen ? {} : { isOrdered: true });
      } else {
        this.strands.acknowledge(changes);
      }
      held.clear();
      this.parts.changed();
    });
  }

  dispatch(producer: Knot, events: KnotEvent[], story: Story): Promise<Delivery[]> {
    const rig = this.parts.definition();
    const subscribers = subscribersOf(rig, producer);
    const awaited = ['None', ...subscribers.map(({ event }) => event?.id)];
    for (const { id } of subscribers.length > 0 ? events : []) {
      if (!awaited.includes(id)) {
        this.parts.warn(`The knot ${producer.id} sent the event "${id}", which no knot waits for.`);
      }
    }
    return this.strands.exclusively(async () => {
      subscribers.forEach(({ strandFolder }) => refuseLinks(rig.folder, strandFolder));
      const deliveries = events.flatMap((event) => deliver(producer, event, subscribers));
      const cause = causeAfter(story);
      await this.add(
        deliveries.map(({ file, knot }) => {
          return { task: taskOf(knot, { file, kind: 'Created' }), trigger: 'event', cause };
        }),
      );
      const looks = deliveries.map(async ({ file }) => ({ file, look: await lookAt(file) }));
      this.strands.acknowledge(await Promise.all(looks));
      return deliveries;
    });
  }

  /** Makes sure that what a run has written is looked at before the rig counts as idle. */
  noteWritten(files: string[], tieOff: string, story: Story): void {
    this.#tieOffs.set(tieOff, causeAfter(story));
    const watched = [...files, tieOff].filter((file) => this.strands.knotsOf(file).length > 0);
    watched.forEach((file) => this.strands.nudge(file));
  }

  async close(): Promise<void> {
    await this.strands.close();
    this.bursts.dispose();
  }

  async #take(
    changes: Change[],
    trigger: Arrival['trigger'],
    order: Pick<Cause, 'isOrdered'> = {},
  ): Promise<void> {
    const arrivals: Arrival[] = [];
    for (const change of changes) {
      // Clearing old events away is no event.
      const knots = change.knots.filter(({ event }) => !event || change.kind !== 'Deleted');
      const found = this.#tieOffs.get(change.file) ?? (await this.parts.causes.of(change.file));
      const cause = { ...found, ...order };
      arrivals.push(...knots.map((knot) => ({ task: taskOf(knot, change), trigger, cause })));
    }
    await this.add(arrivals);
    this.strands.acknowledge(changes);
  }

  /** Undefined if it would go round a cycle once too often. */
  #record({ task, trigger, cause, author }: Arrival): Entry | undefined {
    const { queue, journal, causes, pace, standing, definition, logs, tell } = this.parts;
    const { chain, origin, isOrdered } = cause;
    const entry = queue.make(task);
    const rig = definition().name;
    const { hash } = journal.note(
      entry.id,
      { verb: 'strand.queued', patch: { rig, ...task, trigger, chain, origin, isOrdered } },
      cause.records.length > 0 || !standing.consent ? cause.records : [standing.consent],
      author,
    );
    const message = causes.cycleAt(knotOf(task), cause);
    if (message === undefined) {
      if (isOrdered) {
        pace.exempt(entry.id);
      }
      return entry;
    }
    const patch = { rig, ...task, outcome: 'skipped', detail: message } as const;
    journal.note(entry.id, { verb: 'run.ended', patch }, [hash]);
    const strand = { knot_id: task.knot, strand_path: task.file };
    logs.ofLoom(task.loom, 'StrandSkipped', { ...strand, reason: message });
    this.parts.statuses.addRun({ id: entry.id, time: Date.now(), ...patch });
    if (!this.#told.has(origin?.id)) {
      this.#told.add(origin?.id);
      tell({ type: 'cycle', message });
    }
    return undefined;
  }
}

export function taskOf({ loom, id }: Knot, { file, kind }: Pick<Task, 'file' | 'kind'>): Task {
  return { loom, knot: id, file, kind };
}
