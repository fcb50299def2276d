import type { Attachment } from '../../ledger/attachment';
import type { Speaker } from '../../ledger/discord-patches';
import type { Watch } from '../../ledger/folds/watch';
import type { Author, Draft, Receipt, Statement } from '../../ledger/ledger';
import type { Hash } from '../../ledger/record';
import type { Patch, Place } from '../../ledger/verbs';
import type { Letter } from '../team/post';
import type { Grants } from './grants';

/** A turn that is yet to run. */
export interface TurnRequest {
  id: string;
  text: string;
  attachments?: Attachment[];
  /** What the surface has added to the message. */
  context?: string;
  place?: Place;
  /** Whoever it goes back to, if that is not the owner. It then asks for everything but reads. */
  guest?: Speaker;
  /** The message, failure or approval that brings it about. */
  cause: Hash;
  /** Absent for a person's message. */
  after?:
    | NonNullable<Patch<'turn.prompted'>['again']>['after']
    | 'mail'
    | 'registration'
    | 'strand'
    | 'watch';
  /** For a retry: what Quipu prompted with the first time, such as other agents' messages. */
  own?: Patch<'turn.prompted'>['own'];
  /** The messages from other agents that it delivers. */
  letters?: Letter[];
  /** The watches whose waiting fires it delivers. */
  watches?: Watch[];
  /** How many turns in a row agents have caused, with this one. */
  hops?: number;
}

/** The conversation that a turn runs in. */
export interface TurnSetting {
  scope: string;
  agent: Author;
  grants: Grants;
  guest: Speaker | undefined;
}

/** How the parts of a running turn write to its conversation. */
export interface TurnWriter {
  scope: string;
  turn: string;
  agent: Author;
  /** The `turn.prompted` record, which all else in the turn traces back to. */
  prompt: Hash;
  append: (draft: Statement & Omit<Draft, 'channel' | keyof Statement>) => Receipt;
}
