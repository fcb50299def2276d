import type { Call } from '../../ledger/call';
import type { Author, Draft, Receipt, Statement } from '../../ledger/ledger';
import type { Hash } from '../../ledger/record';
import type { Patch } from '../../ledger/verbs';

/** A turn that is yet to run. */
export interface TurnRequest {
  id: string;
  text: string;
  /** The message, failure or approval that brings it about. */
  cause: Hash;
  after?: NonNullable<Patch<'turn.prompted'>['again']>['after'];
  /** The call that `cause` approved. It passes the gate once, in this turn only. */
  grant?: Call;
}

/** How the parts of a running turn write to its conversation. */
export interface TurnWriter {
  turn: string;
  agent: Author;
  /** The `turn.prompted` record, which all else in the turn traces back to. */
  prompt: Hash;
  append: (draft: Statement & Omit<Draft, 'channel' | keyof Statement>) => Receipt;
}
