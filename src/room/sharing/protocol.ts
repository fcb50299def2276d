import type { Cursor } from '../../ledger/postgres/cursor';
import type { Entry } from '../../ledger/record';

/** `hash` is the row's own claim. `fault` goes on from "The row". */
export interface Refusal {
  hash: string;
  fault: string;
}

/** Rows, sorted by the outcome of their checks. */
export interface Checked {
  entries: Entry[];
  /** Sound, but without their patch. Only an erasure can make up for that. */
  bare: Entry[];
  refusals: Refusal[];
}

export interface Page extends Checked {
  cursor: Cursor;
  remaining: number;
  /** All that was pushed, up to this local `seq`, is known to have lasted. */
  lasted: number;
}

export interface Fault {
  message: string;
  needsFix: boolean;
}

export interface Request<Method> {
  id: number;
  method: Method;
  args: unknown[];
}

export type Event =
  /** To be answered by a call of `stored`. */
  | { type: 'page'; page: Page }
  /** The database has lost rows, or is another. Nothing follows. */
  | { type: 'reset' }
  | { type: 'lost'; fault: Fault };

export type Reply =
  | Event
  | { type: 'answer'; id: number; value: unknown }
  | { type: 'failure'; id: number; fault: Fault };

/** A failure that is unlikely to pass by itself. */
export class NeedsFix extends Error {}

export function errorOf({ message, needsFix }: Fault): Error {
  return needsFix ? new NeedsFix(message) : new Error(message);
}
