import type { Disposable } from '../common/emitter';
import type { Log } from '../common/log';
import type { Position } from '../ledger/folds/order';
import type { Command, CommandOf, Result } from './commands';
import type { SettingSources } from './settings';
import type { Access } from './sharing/access';
import type { News, RoomView, TranscriptChange } from './views';

export interface RoomOptions extends SettingSources {
  folder: string;
  /** `QUIPU_HOME`. */
  home: string;
  /** The folder of Quipu's own bundles. */
  dist: string;
  /** The environment that agents start from. */
  env: NodeJS.ProcessEnv;
  /**
   * How to reach the shared room, if the user shares this one. The room asks at each `loadSharing`.
   * `joined` names the one that it has joined. What this throws is the reason for not syncing.
   */
  access?: (joined: string | undefined) => Promise<Access | undefined>;
  log: Log;
  /** The room closes again soon, so it starts no turn for a message from another agent. */
  isPassing?: boolean;
}

/** A room as a surface sees it. Only plain data goes in and comes out. */
export interface RoomClient {
  /** Rejects with a message that is fit to show. */
  run<Type extends Command['type']>(
    command: CommandOf<Type> & { type: Type },
  ): Promise<Result<Type>>;
  /** Calls the listener with the present view at once, then whenever it changes. */
  watchRoom(listener: (view: RoomView) => void): Disposable;
  watchNews(listener: (news: News) => void): Disposable;
  /** Calls the listener after each write, with the earliest place at which the ledger has changed. */
  watchRecords(listener: (since: Position) => void): Disposable;
  /**
   * Resolves once the listener has had its `reset`. With `previews`, it gets an agent's new rows
   * before they are on disk, placed after all others, and again with their true position. When
   * the room changes hands, it gets another `reset`.
   */
  watchTranscript(
    scope: string,
    listener: (changes: TranscriptChange[]) => void,
    options?: { previews?: boolean },
  ): Promise<Disposable>;
  /**
   * In the holder: marks running turns as interrupted, ends all agents and gives up the lease. A
   * client of another process only leaves.
   */
  close(): Promise<void>;
}
