import { Emitter } from '../../common/emitter';
import { messageOf } from '../../common/errors';
import { compare, type Position } from '../../ledger/folds/order';
import type { CommandOf } from '../../room/commands';
import type { TimelineFilter } from '../../room/timeline/commands';
import type { TimelinePage } from '../../room/timeline/views';
import {
  edgeOf,
  extended,
  hasMore,
  justBefore,
  NOTHING,
  revised,
  type Direction,
  type Stretch,
} from './stretch';

export type ReadPage = (command: CommandOf<'timelinePage'>) => Promise<TimelinePage>;

export type Destination = 'start' | 'end' | Position;

/** How far a search has come: the records that it has looked at, and the time of the last. */
export interface Search {
  direction: Direction;
  count: number;
  time: number;
}

export interface FeedState {
  stretch: Stretch;
  /** Present once the first page has come. It is another object after each `open`. */
  opening?: { at: Destination };
  /** Present while pages come back short. */
  search?: Search;
  stopped?: Direction;
  failure?: string;
}

export const PAGE_ITEMS = 50;

/**
 * Holds a stretch of one room's timeline under one filter. It reads one page at a time, and only
 * when asked to, so a search ends when the view is full, is stopped, or has got another feed.
 */
export class Feed {
  readonly changes = new Emitter<void>();
  state: FeedState = { stretch: NOTHING };
  /** Where the next read starts afresh. */
  #destination: Destination | undefined;
  /** After this, the ledger may differ from what has been read. */
  #changed: Position | undefined;
  #isReading = false;
  #isClosed = false;

  constructor(
    private readonly read: ReadPage,
    private readonly filter: TimelineFilter,
  ) {}

  open(at: Destination): void {
    this.#destination = at;
    this.resume();
  }

  /** The view calls this whenever it is near an end, also after each change. */
  extend(direction: Direction): void {
    const { stretch, search, stopped } = this.state;
    if (hasMore(stretch, direction) && stopped !== direction) {
      void this.#perform(async () => {
        const page = await this.#page(direction, edgeOf(stretch, direction));
        const grown = extended(stretch, page, direction);
        return { stretch: grown, search: searchAfter(search, page, direction) };
      });
    }
  }

  /** The view has enough. */
  rest(): void {
    if (this.state.search && !this.#isReading) {
      this.#set({ search: undefined, stopped: undefined });
    }
  }

  stop(): void {
    this.#set({ stopped: this.state.search?.direction });
  }

  resume(): void {
    this.#set({ stopped: undefined, failure: undefined });
  }

  noteChange(since: Position): void {
    this.#rereadAfter(justBefore(since));
    this.#goOn();
  }

  close(): void {
    this.#isClosed = true;
  }

  #set(change: Partial<FeedState>): void {
    this.state = { ...this.state, ...change };
    this.#goOn();
    this.changes.emit();
  }

  #goOn(): void {
    const destination = this.#destination;
    const changed = this.#changed;
    if (destination) {
      void this.#perform(() => this.#start(destination));
    } else if (changed && this.state.opening) {
      void this.#perform(() => this.#catchUp(changed));
    }
  }

  async #perform(task: () => Promise<Partial<FeedState>>): Promise<void> {
    if (this.#isReading || this.#isClosed || this.state.failure !== undefined) {
      return;
    }
    this.#isReading = true;
    const change = await task().catch((error: unknown) => ({ failure: messageOf(error) }));
    this.#isReading = false;
    this.#set(change);
  }

  async #start(at: Destination): Promise<Partial<FeedState>> {
    const from = typeof at === 'string' ? undefined : justBefore(at);
    const direction = at === 'end' ? 'older' : 'newer';
    const page = await this.#page(direction, from);
    const start = extended({ ...NOTHING, first: from, last: from }, page, direction);
    const stretch = from ? extended(start, await this.#page('older', from), 'older') : start;
    // Only now, so that a failure leaves it to be tried again.
    if (this.#destination === at) {
      this.#destination = undefined;
    }
    return { stretch, opening: { at }, search: searchAfter(undefined, page, direction) };
  }

  /** Reads again a page of what has changed in the stretch. Beyond that, the view has to ask. */
  async #catchUp(changed: Position): Promise<Partial<FeedState>> {
    const stretch = { ...this.state.stretch, hasNewer: true };
    const { first, last } = stretch;
    this.#changed = undefined;
    if (!first || !last || compare(changed, last) >= 0) {
      return { stretch };
    }
    const isEarlier = compare(changed, first) < 0;
    const from = isEarlier ? justBefore(first) : changed;
    const page = await this.#page('newer', from).catch((error: unknown) => {
      this.#rereadAfter(changed);
      throw error;
    });
    if (page.hasMore && page.examined) {
      this.#rereadAfter(page.examined.last);
    }
    return { stretch: revised({ ...stretch, hasOlder: stretch.hasOlder || isEarlier }, page) };
  }

  #rereadAfter(position: Position): void {
    if (!this.#changed || compare(position, this.#changed) < 0) {
      this.#changed = position;
    }
  }

  #page(direction: Direction, from: Position | undefined): Promise<TimelinePage> {
    const { filter } = this;
    return this.read({ type: 'timelinePage', direction, from, filter, limit: PAGE_ITEMS });
  }
}

/** New records at one end do not end a search at the other. */
function searchAfter(
  search: Search | undefined,
  { items, examined, hasMore: goesOn }: TimelinePage,
  direction: Direction,
): Search | undefined {
  const isSame = search?.direction === direction;
  if (!examined || !goesOn || items.length >= PAGE_ITEMS) {
    return isSame ? undefined : search;
  }
  const { time } = direction === 'older' ? examined.first : examined.last;
  return { direction, count: (isSame ? search.count : 0) + examined.count, time };
}
