import type { Position } from '../../ledger/folds/order';
import type { Kind } from './kinds';

/** A record as the graph places it. */
export interface GraphNode extends Position {
  /** `name@home`. Each has a lane. */
  actor: string;
}

export interface Cause extends GraphNode {
  /** It only came before: the conversation so far, or an earlier edit of the file. */
  isBackground: boolean;
}

/** One record, told. The first segment of a reply tells all of the reply. */
export interface ToldRecord extends GraphNode {
  /** The actor's. */
  name: string;
  verb: string;
  kind: Kind;
  /** What the actor does, to follow the name. Empty if they only speak. */
  deed: string;
  /** What is said, or a call's output. */
  quote: string;
  /** Absent for a record of the room itself. */
  conversation?: { scope: string; title: string };
  isBookkeeping: boolean;
  /** Those that it has by itself. `timelineFates` gives those that later records bring. */
  marks: Mark[];
}

export interface TimelineItem extends ToldRecord {
  /** Where bookkeeping is left out, the records behind it. */
  causes: Cause[];
}

export interface Mark {
  name:
    | 'rewound'
    | 'superseded'
    | 'partly superseded'
    | 'in conflict'
    | 'stale'
    | 'erased'
    | 'unknown'
    | 'imported'
    | 'unverified'
    | 'former member';
  /** A few words of the reason, to follow the name. */
  detail?: string;
  /** A sentence. */
  reason: string;
}

export interface TimelinePage {
  /**
   * Oldest first, with their texts cut short. Going forward, a reply or a call from before the
   * page comes again if the page adds to it.
   */
  items: TimelineItem[];
  /** The records that were looked at, with both ends. Absent if there were none. */
  examined?: { first: Position; last: Position; count: number };
  /** With few items or none, too: one page looks at only so many records. */
  hasMore: boolean;
}

/** Someone to filter by. */
export interface Participant {
  /** An actor's name without its home. */
  id: string;
  name: string;
}

export interface RecordAnswer {
  /** With its whole text, and all its marks. */
  record: ToldRecord;
  /** The record as it is stored, as JSON. A very long one is abridged. */
  raw: string;
  /** What led to it, newest first, back to the prompt. */
  chain: ToldRecord[];
  /** Whether `chain` leaves older steps out. */
  hasOlder: boolean;
  /** Causes that the ledger lacks. */
  missing: string[];
  /** Where a conversation shows it. */
  row?: { scope: string; id: string; position: Position };
  /** Those that it is about, relative to the room's folder or absolute. */
  files: string[];
  /** For `readEdit`. */
  edit?: { path: string; edit: string };
}
