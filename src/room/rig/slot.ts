import { Emitter, type Disposable } from '../../common/emitter';
import type { Command, Handlers } from '../commands';
import type { WholeRoom } from '../whole-room';
import { rigCommandSchemas, type RigCommandType } from './commands';
import type { RigNews, RigView } from './views';

export type RigHandlers = Pick<Handlers, RigCommandType>;

/** What runs a room's rig. It lives in the holder, but is built on the room, so a surface brings it. */
export interface RigHost {
  readonly view: RigView;
  readonly handlers: RigHandlers;
  close(): Promise<void>;
}

export interface RigListener {
  onChange: () => void;
  onNews: (news: RigNews) => void;
}

export type HostRig = (room: WholeRoom, listener: RigListener) => Promise<RigHost>;

/** The place of the rig in a room. Its host is made by the first command that needs it. */
export class RigSlot {
  readonly #changed = new Emitter<void>();
  readonly #news = new Emitter<RigNews>();
  #loading: Promise<RigHost> | undefined;
  #host: RigHost | undefined;

  constructor(
    private readonly room: WholeRoom,
    private readonly hostRig: HostRig | undefined,
  ) {}

  get view(): RigView | undefined {
    return this.#host?.view;
  }

  get handlers(): RigHandlers {
    const forward = async (command: Command & { type: RigCommandType }): Promise<unknown> => {
      const handler = (await this.#load()).handlers[command.type];
      return (handler as (same: typeof command) => Promise<unknown>)(command);
    };
    const entries = rigCommandSchemas.map(({ shape }) => [shape.type.value, forward]);
    return Object.fromEntries(entries) as RigHandlers;
  }

  onDidChange(listener: () => void): Disposable {
    return this.#changed.on(listener);
  }

  onNews(listener: (news: RigNews) => void): Disposable {
    return this.#news.on(listener);
  }

  async close(): Promise<void> {
    await (await this.#loading?.catch(() => undefined))?.close();
  }

  async #load(): Promise<RigHost> {
    if (!this.hostRig) {
      throw new Error('The process that holds this room runs no rigs.');
    }
    this.#loading ??= this.hostRig(this.room, {
      onChange: () => this.#changed.emit(),
      onNews: (news) => this.#news.emit(news),
    });
    this.#host = await this.#loading;
    return this.#host;
  }
}
