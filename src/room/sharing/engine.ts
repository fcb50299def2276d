import { setTimeout as sleep } from 'node:timers/promises';
import { Backoff } from '../../common/backoff';
import { Emitter, type Disposable } from '../../common/emitter';
import { messageOf } from '../../common/errors';
import type { Log } from '../../common/log';
import type { StoredEntry } from '../../ledger/record';
import type { Access } from './access';
import { Handshake } from './handshake';
import { NeedsFix } from './protocol';
import { Session, WasReset, type SessionParts } from './session';
import { Thread } from './thread';
import type { SyncState } from './views';

const LONGEST_PAUSE_MS = 15_000;
/** A connection that has lasted so long is no longer one of a series of failures. */
const STEADY_MS = 2000;

export interface EngineParts extends Omit<SessionParts, 'onPage'> {
  dist: string;
  log: Log;
  onChange: () => void;
}

/**
 * `connected` is the first page of a connection, and `moved` is any headway. `failed` is the end of
 * an attempt to connect, or of a connection.
 */
export type Step = 'connected' | 'moved' | 'failed' | 'closed';

/** Keeps one session with the database going until it is closed. Nothing in the room waits for it. */
export class Engine {
  readonly steps = new Emitter<Step>();
  readonly #handshake: Handshake;
  readonly #backoff = new Backoff(LONGEST_PAUSE_MS);
  readonly #additions: Disposable;
  readonly #running: Promise<void>;
  #pause = new AbortController();
  #thread: Thread | undefined;
  #session: Session | undefined;
  #state: SyncState = { state: 'connecting' };
  /** The reason that was logged last, unless all has been in sync since. */
  #logged: string | undefined;
  #isClosed = false;

  constructor(
    readonly access: Access,
    private readonly parts: EngineParts,
  ) {
    const { ledger } = parts;
    this.#handshake = new Handshake(ledger, access);
    this.#additions = ledger.onDidAdd((entries) => this.#onAdded(entries));
    this.#running = this.#run();
  }

  get state(): SyncState {
    const isSending = this.#state.state === 'inSync' && this.parts.progress.waiting > 0;
    return isSending ? { state: 'sending' } : this.#state;
  }

  /** Undefined unless it is connected. */
  get session(): Session | undefined {
    return ['inSync', 'catchingUp'].includes(this.#state.state) ? this.#session : undefined;
  }

  /** Cuts short the pause before the next attempt, and those after it. */
  hurry(): void {
    this.#backoff.reset();
    this.#pause.abort();
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    this.#additions.dispose();
    this.#pause.abort();
    await this.#thread?.stop();
    await this.#running;
    await this.parts.progress.flush();
    this.steps.emit('closed');
  }

  async #run(): Promise<void> {
    while (!this.#isClosed) {
      const cause = await this.#connect().catch((error: unknown) => error);
      this.#session = undefined;
      await this.#recover(cause);
    }
  }

  /** Resolves, or rejects, with what ended the attempt. */
  async #connect(): Promise<unknown> {
    const { dist, progress } = this.parts;
    const thread = (this.#thread = this.#thread?.isAlive ? this.#thread : new Thread(dist));
    await thread.call('open', this.access.url, this.access.room);
    const { founding } = await this.#handshake.perform(thread.call);
    await progress.belongTo(founding);
    await progress.look();
    const started = performance.now();
    this.#session = new Session(thread, { ...this.parts, onPage: this.#onPage });
    const cause = await this.#session.run();
    if (performance.now() - started > STEADY_MS) {
      this.#backoff.reset();
    }
    return cause;
  }

  async #recover(cause: unknown): Promise<void> {
    const { log, progress } = this.parts;
    if (cause instanceof WasReset) {
      log.info('The database has lost records or is another, so all are compared again.');
      this.#enter({ state: 'connecting' });
      await progress.reset();
    } else if (!this.#isClosed) {
      const reason = messageOf(cause);
      if (this.#logged !== reason) {
        this.#logged = reason;
        log.info(`Sharing is offline. ${reason}`);
      }
      this.#enter({ state: 'offline', reason, needsFix: cause instanceof NeedsFix });
      this.steps.emit('failed');
    }
    if (!this.#isClosed) {
      this.#pause = new AbortController();
      // Members who lost the database together should not all come back at the same instant.
      const pauseMs = this.#backoff.next() * (1 - Math.random() / 4);
      await sleep(pauseMs, undefined, { signal: this.#pause.signal }).catch(() => undefined);
    }
  }

  readonly #onPage: SessionParts['onPage'] = ({ entries, bare, refusals, remaining }, hasMoved) => {
    const wasConnected = this.session !== undefined;
    const before = this.#state.state === 'catchingUp' ? this.#state.received : 0;
    const received = before + entries.length + bare.length + refusals.length;
    const total = received + remaining;
    this.#enter(remaining > 0 ? { state: 'catchingUp', received, total } : { state: 'inSync' });
    if (this.state.state === 'inSync') {
      this.#logged = undefined;
    }
    if (!wasConnected) {
      this.steps.emit('connected');
    }
    if (hasMoved) {
      this.steps.emit('moved');
    }
  };

  #onAdded(entries: StoredEntry[]): void {
    entries.forEach(({ seq }) => this.parts.progress.reach(seq));
    this.#session?.push(entries);
    this.parts.onChange();
  }

  #enter(state: SyncState): void {
    this.#state = state;
    this.parts.onChange();
  }
}
