import { counted } from '../common/counted';
import { readAll } from '../ledger/reader';
import { preference } from '../room/team/preferences';
import type { WholeRoom } from '../room/whole-room';
import type { Journal } from './journal';
import { knotOf, type Entry, type Task } from './queue';

const HOUR_MS = 3_600_000;
const SETTING = 'quipu.rig.runsPerHour';

/** An entry that waits until its knot may run again. */
export interface Delay {
  entry: Entry;
  until: number;
}

/**
 * Caps the runs that a knot has in an hour. A program that keeps rewriting a strand begins a new
 * chain of causes each time, so the limit on cycles would never stop it.
 */
export class Pace {
  /** When the runs that count began, oldest first, by the key of their knot. */
  readonly #starts = new Map<string, number[]>();
  /** Entries that neither wait nor count: the owner has ordered them, or they have begun before. */
  readonly #exempt = new Set<string>();

  constructor(
    private readonly room: WholeRoom,
    private readonly journal: Journal,
  ) {}

  /** A restart gives no knot a fresh hour. */
  async load(rig: string, queue: Entry[]): Promise<void> {
    const { store, home } = this.room.ledger;
    const after = { time: Date.now() - HOUR_MS, hash: '' };
    const recent = await readAll(store, { home, verbs: ['run.started'], after });
    for (const { queued, starts } of await this.journal.storiesOf(recent)) {
      if (queued?.patch.rig === rig && !queued.patch.isOrdered && starts[0]) {
        this.#count(queued.patch, starts[0].time);
      }
    }
    for (const { id, queued, starts } of await this.journal.stories(queue.map(({ id }) => id))) {
      if (queued?.patch.isOrdered === true || starts.length > 0) {
        this.exempt(id);
      }
    }
  }

  get limit(): number {
    return preference(this.room, SETTING);
  }

  exempt(id: string): void {
    this.#exempt.add(id);
  }

  noteStart(entry: Entry): void {
    if (!this.#exempt.has(entry.id)) {
      this.#count(entry, Date.now());
      this.exempt(entry.id);
    }
  }

  /** For an entry that has left the queue. */
  forget(id: string): void {
    this.#exempt.delete(id);
  }

  delaysAmong(entries: Entry[]): Delay[] {
    const { limit } = this;
    const openings = new Map<string, number>();
    for (const [key, times] of limit > 0 ? this.#starts : []) {
      const oldest = withinHour(times).at(-limit);
      if (oldest !== undefined) {
        openings.set(key, oldest + HOUR_MS);
      }
    }
    return entries.flatMap((entry) => {
      const until = openings.get(knotOf(entry));
      return until === undefined || this.#exempt.has(entry.id) ? [] : { entry, until };
    });
  }

  #count(task: Task, time: number): void {
    const times = [...(this.#starts.get(knotOf(task)) ?? []), time].sort((a, b) => a - b);
    this.#starts.set(knotOf(task), withinHour(times));
  }
}

export function describeCap(knot: string, limit: number): string {
  return (
    `The knot ${knot} has had ${counted(limit, 'run')} within an hour, the most that ${SETTING} ` +
    'allows. Its strands stay queued, and run as time passes.'
  );
}

/** A time that is still to come is from before the clock was set back, and says nothing. */
function withinHour(times: number[]): number[] {
  const now = Date.now();
  return times.filter((time) => now - HOUR_MS < time && time <= now);
}
