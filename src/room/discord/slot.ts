import { Emitter, type Disposable } from '../../common/emitter';
import type { RoomClient } from '../client';
import type { Handlers } from '../commands';
import type { RoomParts } from '../parts';
import type { DiscordCommandType } from './commands';
import type { DiscordView, OperatorNote } from './views';

export type DiscordHandlers = Pick<Handlers, DiscordCommandType>;

/** What the bridge gets of a room. It acts by commands like any surface, and keeps its own records. */
export interface DiscordSite extends Pick<RoomParts, 'ledger' | 'settings' | 'log' | 'closing'> {
  room: RoomClient;
  folder: string;
  sharing: Pick<RoomParts['sharing'], 'view' | 'leases'>;
  onChange: () => void;
  onNote: (note: OperatorNote) => void;
}

/** What runs a room's bridge. It lives in the holder, but a surface brings it, with the tokens. */
export interface DiscordHost {
  /** Absent while Discord is not set up for this room. */
  readonly view: DiscordView | undefined;
  readonly handlers: DiscordHandlers;
  close(): Promise<void>;
}

export type HostDiscord = (site: DiscordSite) => DiscordHost;

/** The place of the bridge in a room. */
export class DiscordSlot {
  readonly #changed = new Emitter<void>();
  readonly #notes = new Emitter<OperatorNote>();
  readonly #host: DiscordHost | undefined;

  constructor(room: RoomClient, parts: RoomParts, hostDiscord: HostDiscord | undefined) {
    const { ledger, settings, log, closing, sharing, site, isPassing } = parts;
    const { folder } = site;
    const onChange = (): void => this.#changed.emit();
    const onNote = (note: OperatorNote): void => this.#notes.emit(note);
    this.#host = isPassing
      ? undefined
      : hostDiscord?.({ room, ledger, settings, log, closing, sharing, folder, onChange, onNote });
  }

  get view(): DiscordView | undefined {
    return this.#host?.view;
  }

  get handlers(): DiscordHandlers {
    const refuse = (): Promise<never> =>
      Promise.reject(new Error('The process that holds this room does not connect to Discord.'));
    const loadDiscord = (): Promise<undefined> => Promise.resolve(undefined);
    return this.#host?.handlers ?? { loadDiscord, mirrorToDiscord: refuse, stopMirroring: refuse };
  }

  onDidChange(listener: () => void): Disposable {
    return this.#changed.on(listener);
  }

  onNote(listener: (note: OperatorNote) => void): Disposable {
    return this.#notes.on(listener);
  }

  async close(): Promise<void> {
    await this.#host?.close();
  }
}
