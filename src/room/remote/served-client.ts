import type { Socket } from 'node:net';
import * as z from 'zod';
import { version } from '../../../package.json';
import type { Disposable } from '../../common/emitter';
import { messageOf } from '../../common/errors';
import type { RoomClient } from '../client';
import { commandSchema } from '../commands';
import type { RoomView } from '../views';
import type { ClientDenials } from './denials';
import type { Endpoint } from './endpoint';
import { describeParty, partySchema, type Party } from './party';
import {
  CHANGING_HANDS,
  helloSchema,
  isSameSecret,
  requestSchema,
  type Greeting,
  type Report,
  type Request,
} from './protocol';
import { Wire } from './wire';

const HELLO_TIMEOUT_MS = 30_000;
const LONGEST_BACKLOG_MB = 64;

export interface Host {
  room: RoomClient;
  holder: Party;
  endpoint: Endpoint;
  denials: ClientDenials;
}

/** One client, as the holder serves it. All that it watches ends with its socket. */
export class ServedClient {
  /** Resolves when it has gone, with the cause if it was cut off. */
  readonly gone: Promise<Error | undefined>;
  readonly #wire: Wire<Greeting | Report>;
  readonly #subscriptions: Disposable[] = [];
  readonly #transcripts = new Map<number, Promise<Disposable | undefined>>();
  readonly #helloTimer: NodeJS.Timeout;
  #party: Party | undefined;
  #unsentView: RoomView | undefined;
  #isDismissed = false;

  constructor(
    private readonly socket: Socket,
    private readonly host: Host,
  ) {
    this.#wire = new Wire(socket, (message) => this.#receive(message));
    this.gone = this.#wire.closed.finally(() => this.#release());
    this.#helloTimer = setTimeout(() => socket.destroy(), HELLO_TIMEOUT_MS);
    socket.on('drain', () => this.#sendView());
  }

  /** Undefined until it has proved itself. */
  get party(): Party | undefined {
    return this.#party;
  }

  /** Says that the room is about to close, so that it keeps its next commands for the next holder. */
  dismiss(): void {
    this.#isDismissed = true;
    if (this.#party) {
      this.#report({ type: 'leaving' });
    } else {
      this.socket.destroy();
    }
  }

  async end(): Promise<void> {
    await this.#wire.end();
  }

  #receive(message: unknown): void {
    if (this.#party) {
      this.#serve(this.#party, requestSchema.parse(message));
    } else {
      this.#greet(message);
    }
  }

  #greet(message: unknown): void {
    const { room, holder, endpoint } = this.host;
    const { countersign } = endpoint;
    const hello = helloSchema.safeParse(message).data;
    if (!hello || !isSameSecret(hello.secret, endpoint.secret)) {
      throw new Error('It does not know the secret.');
    }
    if (hello.version !== version) {
      this.#wire.send({ type: 'refused', countersign, message: mismatch(holder, hello.version) });
      void this.#wire.end();
      return;
    }
    this.#party = partySchema.parse(hello.party);
    clearTimeout(this.#helloTimer);
    this.#wire.allowLongMessages();
    room
      .watchRoom((view) => this.#wire.send({ type: 'welcome', countersign, holder, view }))
      .dispose();
    this.#subscriptions.push(
      room.watchRoom((view) => this.#onView(view)),
      room.watchNews((news) => this.#report({ type: 'news', news })),
      room.watchRecords((since) => this.#report({ type: 'recorded', since })),
    );
  }

  #serve(party: Party, request: Request): void {
    switch (request.type) {
      case 'run':
        void this.#answer(request.id, this.#run(request.command));
        break;
      case 'watch':
        void this.#answer(request.id, this.#watch(request));
        break;
      case 'unwatch':
        this.#unwatch(request.id);
        break;
      case 'denials':
        this.host.denials.set(party, request.rules);
        break;
    }
  }

  async #run(unchecked: unknown): Promise<unknown> {
    const command = commandSchema.safeParse(unchecked);
    if (!command.success) {
      throw new Error(`The room cannot run this command:\n${z.prettifyError(command.error)}`);
    }
    if (this.#isDismissed) {
      throw new Error(CHANGING_HANDS);
    }
    return this.host.room.run(command.data);
  }

  async #watch({ id, scope, previews }: Extract<Request, { type: 'watch' }>): Promise<void> {
    this.#unwatch(id);
    const watch = this.host.room.watchTranscript(
      scope,
      (changes) => this.#report({ type: 'changes', id, changes }),
      { previews },
    );
    this.#transcripts.set(
      id,
      watch.catch(() => undefined),
    );
    await watch;
  }

  #unwatch(id: number): void {
    void this.#transcripts.get(id)?.then((watch) => watch?.dispose());
    this.#transcripts.delete(id);
  }

  async #answer(id: number, work: Promise<unknown>): Promise<void> {
    try {
      this.#report({ type: 'result', id, result: await work });
    } catch (error) {
      this.#report({ type: 'error', id, message: messageOf(error) });
    }
  }

  /** A client that is behind needs only the latest view. */
  #onView(view: RoomView): void {
    this.#unsentView = view;
    if (!this.socket.writableNeedDrain) {
      this.#sendView();
    }
  }

  #sendView(): void {
    const view = this.#unsentView;
    this.#unsentView = undefined;
    if (view) {
      this.#send({ type: 'view', view });
    }
  }

  /** The view goes first: whoever hears of a result expects the view to show it. */
  #report(report: Report): void {
    this.#sendView();
    this.#send(report);
  }

  /** One that is cut off connects again when it wakes, and starts from the present. */
  #send(report: Report): void {
    if (this.socket.writableLength > LONGEST_BACKLOG_MB * 1024 * 1024) {
      this.socket.destroy(new Error(`It left ${LONGEST_BACKLOG_MB} MB unread.`));
    }
    this.#wire.send(report);
  }

  #release(): void {
    clearTimeout(this.#helloTimer);
    this.#subscriptions.forEach((subscription) => subscription.dispose());
    [...this.#transcripts.keys()].forEach((id) => this.#unwatch(id));
    if (this.#party) {
      this.host.denials.release(this.#party);
    }
  }
}

function mismatch(holder: Party, theirs: string): string {
  return (
    `This room is held by ${describeParty(holder)} with Quipu ${version}, and this is Quipu ` +
    `${theirs}. Update the older one and restart it, or close the other.`
  );
}
