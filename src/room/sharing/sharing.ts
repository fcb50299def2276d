import { rm } from 'node:fs/promises';
import { isDeepStrictEqual } from 'node:util';
import { Emitter, type Disposable } from '../../common/emitter';
import { messageOf } from '../../common/errors';
import { Serial } from '../../common/serial';
import type { Ledger } from '../../ledger/ledger';
import type { RoomOptions } from '../client';
import { leaveSharedRoom } from '../members/joining';
import { checkedAccess, type Access } from './access';
import type { Engine } from './engine';
import { sharingFile } from './files';
import { leasesOver, type SharedLeases } from './leases';
import { Progress } from './progress';
import { Reports } from './reports';
import { syncNow } from './sync-now';
import type { Call } from './thread';
import type { SharingView } from './views';
import { NO_ACCESS } from './wording';

/** A record that is sent sooner than this never shows as waiting. */
const SHOW_MS = 200;

/** Keeps a room's engine in step with what the surface gives. Without access, it starts nothing. */
export class Sharing {
  readonly leases: SharedLeases;
  readonly #changes = new Serial();
  readonly #changed = new Emitter<void>();
  readonly #reports: Reports;
  #running: { engine: Engine; progress: Progress } | undefined;
  /** Given by a client, whose secrets the holder may not have. */
  #lent: Access | undefined;
  #problem: string | undefined;
  #shown: SharingView | undefined;
  #showing: NodeJS.Timeout | undefined;
  #isLoaded = false;
  #isClosed = false;

  constructor(
    private readonly ledger: Ledger,
    private readonly options: RoomOptions,
  ) {
    this.#reports = new Reports(sharingFile(options, 'reports'), options.log);
    this.leases = leasesOver(this.call);
  }

  /** What surfaces see. It follows `view` a moment later, so that it does not flicker. */
  get shown(): SharingView | undefined {
    return this.#shown;
  }

  /** Absent unless the room is shared, or is meant to be. */
  get view(): SharingView | undefined {
    const { list } = this.#reports;
    if (this.#running) {
      const { engine, progress } = this.#running;
      return { ...engine.state, room: engine.access.room, waiting: progress.waiting, ...list };
    }
    const room = this.ledger.members.roster?.room;
    const reason = this.#problem;
    return reason === undefined ? undefined : { state: 'off', reason, room, waiting: 0, ...list };
  }

  /** Asks the database. Rejects while the room is not connected to it. */
  readonly call: Call = (method, ...args) =>
    this.#running?.engine.session?.call(method, ...args) ??
    Promise.reject(new Error('The database of the shared room is not connected.'));

  onDidChange(listener: () => void): Disposable {
    return this.#changed.on(listener);
  }

  load({ rejoins = false, access }: { rejoins?: boolean; access?: Access } = {}): Promise<void> {
    return this.#change(async () => {
      this.#lent = access ?? this.#lent;
      if (!this.#isLoaded) {
        this.#isLoaded = true;
        await this.#reports.load();
      }
      try {
        await this.#follow(await this.#wanted(rejoins));
        this.#problem = undefined;
      } catch (error) {
        await this.#follow(undefined);
        this.#problem = messageOf(error);
      }
    });
  }

  async sync(patienceMs: number): Promise<boolean> {
    await (this.#isLoaded ? this.#changes.drained() : this.load());
    await this.ledger.flush();
    await this.#running?.progress.look();
    const isSynced = this.#running ? await syncNow(this.#running.engine, patienceMs) : false;
    this.#show();
    return isSynced;
  }

  /** Answers with the name of the room that was left. */
  leave(): Promise<string | undefined> {
    return this.#change(async () => {
      this.#lent = undefined;
      await this.#follow(undefined);
      const room = this.ledger.members.roster?.room;
      await leaveSharedRoom(this.ledger);
      await rm(sharingFile(this.options, 'progress'), { force: true });
      this.#problem = undefined;
      return room;
    });
  }

  dismissReports(): Promise<void> {
    return this.#change(() => this.#reports.dismiss());
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    await this.#changes.run(() => this.#follow(undefined));
    clearTimeout(this.#showing);
  }

  #change<Result>(work: () => Promise<Result>): Promise<Result> {
    return this.#changes.run(work).finally(() => this.#show());
  }

  async #wanted(rejoins: boolean): Promise<Access | undefined> {
    const { roster, membership } = this.ledger.members;
    const given = this.#lent ?? (await this.options.access?.(roster?.room));
    const access = given && checkedAccess(given);
    if (roster && !access) {
      throw new Error(NO_ACCESS);
    }
    if (roster && access?.room !== roster.room) {
      throw new Error(
        `This room has joined "${roster.room}", so it cannot join "${access?.room}". Leave it first.`,
      );
    }
    const hasLeftIt = membership?.hasLeft && membership.roster.room === access?.room;
    return hasLeftIt && !rejoins && !this.#running ? undefined : access;
  }

  async #follow(access: Access | undefined): Promise<void> {
    const running = this.#running?.engine;
    if (isDeepStrictEqual(running?.access, access)) {
      running?.hurry();
      return;
    }
    await running?.close();
    this.#running = undefined;
    if (access && !this.#isClosed) {
      const { ledger, options } = this;
      const { dist, log } = options;
      const { Engine } = await import('./engine');
      const progress = new Progress(sharingFile(options, 'progress'), ledger.store.raw, log);
      await progress.load(ledger.members.roster?.founding);
      const onChange = (): void => this.#showSoon();
      const parts = { ledger, progress, reports: this.#reports, dist, log, onChange };
      this.#running = { engine: new Engine(access, parts), progress };
    }
  }

  #showSoon(): void {
    // A catch-up comes in pages, which are far enough apart.
    if (this.#running?.engine.state.state === 'catchingUp') {
      this.#show();
      return;
    }
    this.#showing ??= setTimeout(() => this.#show(), SHOW_MS).unref();
  }

  #show(): void {
    clearTimeout(this.#showing);
    this.#showing = undefined;
    const { view } = this;
    if (!isDeepStrictEqual(view, this.#shown)) {
      this.#shown = view;
      this.#changed.emit();
    }
  }
}
