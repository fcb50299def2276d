import type { Log } from '../common/log';
import type { Output } from './output';

export interface Option {
  summary: string;
  /** What the help calls its value. An option without one is a flag. */
  value?: string;
  short?: string;
}

export interface Command {
  /** The arguments, as the help shows them after the command's name. */
  synopsis: string;
  summary: string;
  details: string;
  options: Record<string, Option>;
  /** To fail is to throw: the message is shown, and the exit code is 1. */
  run(invocation: Invocation): Promise<void>;
}

export interface Invocation {
  flags: Set<string>;
  values: Map<string, string>;
  operands: string[];
  /** `QUIPU_HOME`. */
  home: string;
  /** The folder of the room. */
  folder: string;
  dist: string;
  output: Output;
  log: Log;
}

/** The command was called wrongly, which exits with 2. */
export class UsageError extends Error {}

export function refuseOperands(operands: string[]): void {
  if (operands[0] !== undefined) {
    throw new UsageError(`Unexpected argument "${operands[0]}".`);
  }
}

/** `what` begins the sentence, such as "A name". */
export function needed(operand: string | undefined, what: string): string {
  if (!operand?.trim()) {
    throw new UsageError(`${what} is needed.`);
  }
  return operand;
}
