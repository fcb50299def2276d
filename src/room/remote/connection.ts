import { connect } from 'node:net';
import { version } from '../../../package.json';
import { deferred, type Deferred } from '../../common/deferred';
import { Emitter, type Disposable } from '../../common/emitter';
import { messageOf } from '../../common/errors';
import type { Position } from '../../ledger/folds/order';
import type { RoomOptions } from '../client';
import type { Command, CommandOf, Result } from '../commands';
import type { News, RoomView, TranscriptChange } from '../views';
import { denialsIn } from './denials';
import type { Endpoint } from './endpoint';
import { HolderError } from './holder-error';
import { describeParty, type Party } from './party';
import {
  CHANGING_HANDS,
  greetingSchema,
  isSameSecret,
  type Greeting,
  type Hello,
  type Report,
  type Request,
} from './protocol';
import type { Seat } from './seat';
import { Wire } from './wire';

type Welcome = Extract<Greeting, { type: 'welcome' }>;
type Listener = (changes: TranscriptChange[]) => void;

/** Undefined if no holder answers at the endpoint, or none before `signal` aborts. */
export function connectToHolder(
  endpoint: Endpoint,
  options: RoomOptions,
  party: Party,
  signal: AbortSignal,
): Promise<Seat | undefined> {
  const socket = connect(endpoint.address);
  const giveUp = (): void => void socket.destroy();
  const outcome = deferred<Seat | undefined>();
  let connection: Connection | undefined;

  const wire: Wire<Hello | Request> = new Wire(socket, (message) => {
    if (connection) {
      // The holder has proved itself, and runs the same version.
      connection.receive(message as Report);
      return;
    }
    const greeting = greetingSchema.parse(message);
    if (!isSameSecret(greeting.countersign, endpoint.countersign)) {
      giveUp();
    } else if (greeting.type === 'refused') {
      outcome.reject(new HolderError(greeting.message));
      giveUp();
    } else {
      connection = new Connection(wire, greeting, options);
      outcome.resolve(connection);
    }
  });
  wire.allowLongMessages();
  wire.send({ secret: endpoint.secret, version, party });
  void wire.closed.then(() => outcome.resolve(undefined));
  signal.addEventListener('abort', giveUp);
  return outcome.promise.finally(() => signal.removeEventListener('abort', giveUp));
}

/** A room that another process holds. */
class Connection implements Seat {
  readonly holder: Party;
  readonly clients = undefined;
  readonly lost: Promise<unknown>;
  isOpen = true;
  readonly #views = new Emitter<RoomView>();
  readonly #news = new Emitter<News>();
  readonly #records = new Emitter<Position>();
  readonly #unanswered = new Map<number, Deferred<unknown>>();
  readonly #transcripts = new Map<number, Listener>();
  #view: RoomView;
  #lastId = 0;

  constructor(
    private readonly wire: Wire<Request>,
    { holder, view }: Welcome,
    private readonly options: RoomOptions,
  ) {
    this.holder = holder;
    this.#view = view;
    this.lost = wire.closed.then(() => this.#onLost());
    this.#lendDenials();
  }

  async run<Type extends Command['type']>(
    command: CommandOf<Type> & { type: Type },
  ): Promise<Result<Type>> {
    if (command.type === 'checkSettings') {
      this.#lendDenials();
    }
    return (await this.#ask({ type: 'run', id: ++this.#lastId, command })) as Result<Type>;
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
    listener: Listener,
    { previews = false } = {},
  ): Promise<Disposable> {
    const id = ++this.#lastId;
    const dispose = (): void => {
      this.#transcripts.delete(id);
      this.wire.send({ type: 'unwatch', id });
    };
    this.#transcripts.set(id, listener);
    try {
      await this.#ask({ type: 'watch', id, scope, previews });
    } catch (error) {
      dispose();
      throw error;
    }
    return { dispose };
  }

  /** Leaves the room open for the others. */
  async close(): Promise<void> {
    await this.wire.end();
  }

  receive(report: Report): void {
    switch (report.type) {
      case 'view':
        this.#view = report.view;
        this.#views.emit(report.view);
        break;
      case 'news':
        this.#news.emit(report.news);
        break;
      case 'recorded':
        this.#records.emit(report.since);
        break;
      case 'changes':
        this.#transcripts.get(report.id)?.(report.changes);
        break;
      case 'result':
        this.#unanswered.get(report.id)?.resolve(report.result);
        break;
      case 'error':
        this.#unanswered.get(report.id)?.reject(new Error(report.message));
        break;
      case 'leaving':
        this.isOpen = false;
        break;
    }
  }

  async #ask(request: Request & { id: number }): Promise<unknown> {
    if (!this.isOpen) {
      throw new Error(CHANGING_HANDS);
    }
    const answer = deferred<unknown>();
    this.#unanswered.set(request.id, answer);
    this.wire.send(request);
    return answer.promise.finally(() => this.#unanswered.delete(request.id));
  }

  /** Settings that cannot be read just now leave the rules as they were. */
  #lendDenials(): void {
    try {
      this.wire.send({ type: 'denials', rules: denialsIn(this.options) });
    } catch (error) {
      this.options.log.warn(messageOf(error));
    }
  }

  /** Nobody can know whether such a command ran, so it is not sent again. */
  #onLost(): void {
    this.isOpen = false;
    const error = new Error(
      `The room was held by ${describeParty(this.holder)}, which went away before it answered. ` +
        'Check whether this was done before you try again.',
    );
    this.#unanswered.forEach((answer) => answer.reject(error));
  }
}
