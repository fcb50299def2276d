import { isDeepStrictEqual } from 'node:util';
import {
  GatewayDispatchEvents,
  type GatewayDispatchPayload,
  type GatewayReadyDispatchData,
} from 'discord-api-types/v10';
import { deferred, type Deferred } from '../../common/deferred';
import { Emitter, type Disposable } from '../../common/emitter';
import { messageOf } from '../../common/errors';
import type { Connection } from '../../room/discord/views';
import type { BotSettings } from '../settings';
import type { Inspection } from '../setup/inspect-channel';
import { ChannelWatch } from './channel-watch';
import type { Bot, BotsPlan, RestRequest, Self } from './contract';
import { download } from './download';
import { Line } from './line';
import { withoutPings } from './pings';
import type { Failed } from './protocol';

/** A bot is connected when Discord has taken its login and it has found the room's channel. */
export class GatewayBot implements Bot {
  connection: Connection = { state: 'connecting' };
  problems: string[] = [];
  self: Self | undefined;

  readonly #changed = new Emitter<void>();
  readonly #connects = new Emitter<Self>();
  readonly #events = new Emitter<GatewayDispatchPayload>();
  readonly #closing = new AbortController();
  readonly #waiting: Deferred<Self>[] = [];
  /** What has come while `self` is not known. */
  readonly #early: GatewayDispatchPayload[] = [];
  readonly #running: Promise<void> | undefined;
  #line: Line | undefined;
  #login: GatewayReadyDispatchData | undefined;
  #watch: ChannelWatch | undefined;

  constructor(
    readonly settings: BotSettings,
    token: string | Failed,
    private readonly plan: BotsPlan,
  ) {
    if (typeof token === 'string') {
      this.#running = this.#run(token);
    } else {
      this.connection = token;
    }
  }

  onDidChange(listener: () => void): Disposable {
    return this.#changed.on(this.#guarded(listener));
  }

  onDidConnect(listener: (self: Self) => void): Disposable {
    return this.#connects.on(this.#guarded(listener));
  }

  onEvent(listener: (event: GatewayDispatchPayload) => void): Disposable {
    return this.#events.on(this.#guarded(listener));
  }

  async connected(): Promise<Self> {
    this.#closing.signal.throwIfAborted();
    if (this.self && this.connection.state === 'connected') {
      return this.self;
    }
    const waiter = deferred<Self>();
    this.#waiting.push(waiter);
    return waiter.promise;
  }

  async request<Result = unknown>(request: RestRequest): Promise<Result> {
    this.#closing.signal.throwIfAborted();
    const answer = this.#line?.request(withoutPings(request));
    if (!answer) {
      const reason = 'reason' in this.connection ? ` ${this.connection.reason}` : '';
      throw new Error(`The bot "${this.settings.name}" is not connected.${reason}`);
    }
    return (await answer) as Result;
  }

  download(url: string, limit: number): Promise<Uint8Array> {
    const { apiUrl } = this.plan.settings;
    return download(url, { limit, apiUrl, signal: this.#closing.signal });
  }

  async close(): Promise<void> {
    const closed = new Error(`The bot "${this.settings.name}" is closed.`);
    this.#closing.abort(closed);
    this.#watch?.dispose();
    this.#waiting.splice(0).forEach((waiter) => waiter.reject(closed));
    await this.#running;
  }

  async #run(token: string): Promise<void> {
    const { settings, dist, folder, log } = this.plan;
    this.#line = new Line({
      token,
      apiUrl: settings.apiUrl,
      dist,
      folder,
      log,
      signal: this.#closing.signal,
      onEvent: (event) => this.#receive(event),
      onDown: (connection) => this.#goDown(connection),
    });
    try {
      this.#goDown(await this.#line.run());
    } catch (error) {
      this.#goDown({ state: 'failed', reason: messageOf(error) });
    }
  }

  #goDown(connection: Connection): void {
    this.#watch?.dispose();
    this.#watch = undefined;
    this.#show(connection);
  }

  #receive(event: GatewayDispatchPayload): void {
    if (event.t === GatewayDispatchEvents.Ready) {
      this.#login = event.d;
    }
    if (event.t === GatewayDispatchEvents.Ready || event.t === GatewayDispatchEvents.Resumed) {
      this.#goOnline();
    } else {
      this.#watch?.notice(event);
    }
    if (this.self) {
      this.#events.emit(event);
    } else {
      this.#early.push(event);
    }
  }

  #goOnline(): void {
    const login = this.#login;
    this.#watch?.dispose();
    this.#watch =
      login &&
      new ChannelWatch({
        channelId: this.plan.settings.channelId,
        userId: login.user.id,
        get: (route) => this.request({ method: 'GET', route }),
        onResult: (inspection) => this.#inspected(login, inspection),
        onUnreachable: (reason) => this.#notYet(reason),
      });
    if (this.self) {
      this.#connect(this.self, this.problems);
    }
  }

  #inspected({ user, application }: GatewayReadyDispatchData, inspection: Inspection): void {
    const { place, problems } = inspection;
    if (this.self) {
      this.#show(this.connection, problems);
    } else if (place) {
      const { id: userId, username } = user;
      this.self = { userId, username, applicationId: application.id, ...place };
      this.#connect(this.self, problems);
      this.#early.splice(0).forEach((event) => this.#events.emit(event));
    } else {
      this.#notYet(problems.join(' '));
    }
  }

  #notYet(reason: string): void {
    if (!this.self) {
      // This may last, and what matters among them is caught up with later.
      this.#early.length = 0;
      this.#show({ state: 'offline', reason });
    }
  }

  #connect(self: Self, problems: string[]): void {
    this.#show({ state: 'connected' }, problems);
    this.#connects.emit(self);
    this.#waiting.splice(0).forEach((waiter) => waiter.resolve(self));
  }

  #show(connection: Connection, problems = this.problems): void {
    if (!isDeepStrictEqual([connection, problems], [this.connection, this.problems])) {
      this.connection = connection;
      this.problems = problems;
      this.#changed.emit();
    }
  }

  /** What one feature throws on an odd event must not end the process, nor keep it from the others. */
  #guarded<Event>(listener: (event: Event) => void): (event: Event) => void {
    return (event) => {
      try {
        if (!this.#closing.signal.aborted) {
          listener(event);
        }
      } catch (error) {
        this.plan.log.warn(`Discord: ${messageOf(error)}`);
      }
    };
  }
}
