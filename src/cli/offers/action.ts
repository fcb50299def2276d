import type { SharedRoom } from '../../room/remote/shared-room';
import type { Invocation } from '../command';
import type { Interruptions } from '../interruptions';

export interface Context extends Invocation {
  room: SharedRoom;
  interruptions: Interruptions;
}

export interface Action {
  /** Those of the command's options that it takes. */
  options: string[];
  /** Checks the operands that follow the action's name, before the room is opened. */
  prepare(operands: string[], invocation: Invocation): Work;
}

export interface Work {
  /** Runs before the room is opened, while Ctrl-C still ends the process. */
  readInput?(): Promise<string>;
  run(context: Context, input?: string): Promise<void>;
}
