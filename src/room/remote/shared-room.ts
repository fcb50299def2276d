import { setTimeout as sleep } from 'node:timers/promises';
import { Emitter, type Disposable } from '../../common/emitter';
import { messageOf } from '../../common/errors';
import type { Position } from '../../ledger/folds/order';
import type { RoomClient } from '../client';
import type { Command, CommandOf, Result } from '../commands';
import type { HoldingOptions } from '../open-room';
import { BEGINNING } from '../timeline/changes';
import type { News, RoomView, TranscriptChange } from '../views';
import { describeParty, type Party } from './party';
import type { Seat } from './seat';
import { takeSeat, type Attempt } from './take-seat';

const PATIENCE_MS = 30_000;
const RETRY_MS = 1500;

/** Gives a head start to whoever is likely to stay longest. */
const TAKEOVER_DELAY_MS: Record<Party['kind'], number> = {
  server: 0,
  window: 200,
  command: 400,
  visitor: 400,
};

/** A watch on a transcript, which moves from holder to holder. */
interface Watch {
  start(seat: Seat): Promise<Disposable>;
  started?: Promise<Disposable>;
}

/** Opens a room whether or not another process holds it. `signal` gives up waiting for that one. */
export async function joinRoom(
  options: HoldingOptions,
  kind: Party['kind'],
  { patienceMs = PATIENCE_MS, signal = new AbortController().signal }: Partial<Attempt> = {},
): Promise<SharedRoom> {
  const party = { kind, pid: process.pid };
  const seat = await takeSeat(options, party, { patienceMs, signal });
  return new SharedRoom(seat, options, party, patienceMs);
}

/**
 * A room that outlasts its holder. When that goes, this takes over or finds the process that did;
 * commands wait meanwhile, and each watcher of a transcript gets a new `reset`.
 */
export class SharedRoom implements RoomClient {
  readonly #views = new Emitter<RoomView>();
  readonly #news = new Emitter<News>();
  readonly #records = new Emitter<Position>();
  readonly #holders = new Emitter<void>();
  readonly #watches = new Set<Watch>();
  readonly #closing = new AbortController();
  #seat: Seat;
  #view!: RoomView;
  /** The latest search for a seat, which rejects if it found none. */
  #search = Promise.resolve();
  #closed: Promise<void> | undefined;

  constructor(
    seat: Seat,
    private readonly options: HoldingOptions,
    private readonly party: Party,
    private readonly patienceMs: number,
  ) {
    this.#seat = seat;
    this.#sit(seat);
  }

  get view(): RoomView {
    return this.#view;
  }

  get holder(): Party {
    return this.#seat.holder;
  }

  get isHolder(): boolean {
    return this.#seat.clients !== undefined;
  }

  /** The processes that this one serves. */
  get clients(): Party[] {
    return this.#seat.clients ?? [];
  }

  onDidChangeHolder(listener: () => void): Disposable {
    return this.#holders.on(listener);
  }

  async run<Type extends Command['type']>(
    command: CommandOf<Type> & { type: Type },
  ): Promise<Result<Type>> {
    this.#closing.signal.throwIfAborted();
    const seat = this.#seat.isOpen ? this.#seat : await this.#nextSeat();
    return seat.run<Type>(command);
  }

  watchRoom(listener: (view: RoomView) => void): Disposable {
    listener(this.#view);
    return this.#views.on(listener);
  }

  watchNews(listener: (news: News) => void): Disposable {
    return this.#news.on(listener);
  }

  watchRecords(listener: (since: Position) => void): Disposable {
    return this.#records.on(listener);
  }

  async watchTranscript(
    scope: string,
    listener: (changes: TranscriptChange[]) => void,
    options?: { previews?: boolean },
  ): Promise<Disposable> {
    this.#closing.signal.throwIfAborted();
    const watch: Watch = { start: (seat) => seat.watchTranscript(scope, listener, options) };
    const dispose = (): void => {
      this.#watches.delete(watch);
      watch.started?.then((started) => started.dispose()).catch(() => undefined);
    };
    watch.started = watch.start(this.#seat);
    this.#watches.add(watch);
    try {
      await this.#awaitStart(watch);
    } catch (error) {
      dispose();
      throw error;
    }
    return { dispose };
  }

  /** A client only leaves. The holder closes the room, and a client takes it over. */
  close(): Promise<void> {
    this.#closed ??= this.#close();
    return this.#closed;
  }

  async #close(): Promise<void> {
    this.#closing.abort(new Error(`The room of ${this.options.folder} is closed.`));
    await Promise.all([this.#seat.close(), this.#search.catch(() => undefined)]);
  }

  /** Watching changes nothing, so unlike a command it can be tried again with the next holder. */
  async #awaitStart(watch: Watch): Promise<void> {
    for (;;) {
      const seat = this.#seat;
      try {
        await watch.started;
        return;
      } catch (error) {
        if (seat.isOpen) {
          throw error;
        }
        await this.#nextSeat();
      }
    }
  }

  async #nextSeat(): Promise<Seat> {
    while (!this.#seat.isOpen) {
      await this.#seat.lost;
      await this.#search;
      this.#closing.signal.throwIfAborted();
    }
    return this.#seat;
  }

  #sit(seat: Seat): void {
    const { log, folder } = this.options;
    this.#seat = seat;
    // Before anyone else can wait for it, so that they find the search under way.
    void seat.lost.then(() => this.#seek(TAKEOVER_DELAY_MS[this.party.kind]));
    const holder = this.isHolder ? 'this process' : describeParty(seat.holder);
    log.info(`The room of ${folder} is held by ${holder}, whose settings apply.`);
    for (const watch of this.#watches) {
      watch.started = watch.start(seat);
      watch.started.catch((error: unknown) => {
        log.warn(`Cannot follow a conversation: ${messageOf(error)}`);
      });
    }
    seat.watchRoom((view) => this.#publish(view));
    seat.watchNews((news) => this.#news.emit(news));
    seat.watchRecords((since) => this.#records.emit(since));
    // Nobody has told of what was recorded while the room changed hands.
    this.#records.emit(BEGINNING);
    this.#holders.emit();
  }

  /** A failure shows as the room's trouble, until a later attempt succeeds. */
  #seek(delayMs: number): void {
    const { signal } = this.#closing;
    this.#search = this.#findSeat(delayMs);
    this.#search.catch((error: unknown) => {
      if (!signal.aborted) {
        this.#publish({ ...this.#view, trouble: messageOf(error) });
        sleep(RETRY_MS, undefined, { signal }).then(
          () => this.#seek(0),
          () => undefined,
        );
      }
    });
  }

  async #findSeat(delayMs: number): Promise<void> {
    const { signal } = this.#closing;
    await sleep(delayMs, undefined, { signal }).catch(() => signal.throwIfAborted());
    const seat = await takeSeat(this.options, this.party, { patienceMs: this.patienceMs, signal });
    if (signal.aborted) {
      await seat.close();
    } else {
      this.#sit(seat);
    }
  }

  #publish(view: RoomView): void {
    this.#view = view;
    this.#views.emit(view);
  }
}
