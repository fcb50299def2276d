import type { Disposable } from '../common/emitter';
import type { Log } from '../common/log';
import type { Command, CommandOf, Result } from './commands';
import type { RoomView, TranscriptChange } from './views';

export interface RoomOptions {
  folder: string;
  /** `QUIPU_HOME`. */
  home: string;
  /** The folder of Quipu's own bundles. */
  dist: string;
  /** The environment that agents start from. */
  env: NodeJS.ProcessEnv;
  /** The raw value of a setting such as `quipu.agentServers`. The room validates it at each use. */
  setting: (key: string) => unknown;
  log: Log;
}

/** A room as a surface sees it. Only plain data goes in and comes out. */
export interface RoomClient {
  /** Rejects with a message that is fit to show. */
  run<Type extends Command['type']>(
    command: CommandOf<Type> & { type: Type },
  ): Promise<Result<Type>>;
  /** Calls the listener with the present view at once, then whenever it changes. */
  watchRoom(listener: (view: RoomView) => void): Disposable;
  /** Resolves once the listener has had its `reset`. */
  watchTranscript(
    scope: string,
    listener: (changes: TranscriptChange[]) => void,
  ): Promise<Disposable>;
  /** Marks running turns as interrupted, ends all agents and gives up the lease. */
  close(): Promise<void>;
}
