import type { StrandKind } from '../../ledger/rig-patches';
import type { Patch } from '../../ledger/verbs';

export type { StrandKind };

/** The room's rig. All paths are absolute. */
export interface RigView {
  /** The names of the rigs that the folder has. */
  names: string[];
  /** Absent if there is none, or several and none is chosen. */
  active?: ActiveRig;
}

export interface ActiveRig {
  name: string;
  folder: string;
  /** Whether the owner has enabled it. It may ask for more all the same. */
  isEnabled: boolean;
  /** Present while it runs nothing for want of consent to this. */
  consent?: Consent;
  isPaused: boolean;
  /** It has looked at every strand, and has nothing that it could run or is about to. */
  isIdle: boolean;
  /** Why the queue does not move although it could, as a sentence. */
  delay?: string;
  looms: LoomView[];
  profiles: { ref: string; file: string }[];
  problems: Problem[];
  /** The start of the queue, with the running entries first. */
  queue: QueuedView[];
  queueLength: number;
  /** Changes that came at once, and wait for one confirmation. */
  held?: { count: number; files: string[]; isGrowing: boolean };
  /** The latest, newest first. */
  runs: RunView[];
}

export interface Consent {
  /** Names just this in `enableRig`. */
  token: string;
  folders: string[];
  /** As permission rules. Calls that they cover run unasked. */
  tools: string[];
}

export interface LoomView {
  id: string;
  folder: string;
  knots: KnotView[];
}

export interface KnotView {
  id: string;
  file: string;
  profile: string;
  /** For a subscriber, where its events are delivered. */
  strandFolder: string;
  event?: { producer: string; id: string };
  /** It may not exist yet. */
  tieOff: string;
  status: 'idle' | 'processing' | 'completed' | 'failed';
  lastStrand?: string;
  lastError?: string;
  lastEventAt?: string;
}

export interface QueuedView {
  id: string;
  loom: string;
  knot: string;
  file: string;
  kind: StrandKind;
  isRunning: boolean;
  /** Its conversation, once it has one. */
  scope?: string;
  /** Its knot has had all its runs for an hour, and has none before this time. */
  delayedUntil?: number;
}

export interface RunView extends Omit<Patch<'run.ended'>, 'commit'> {
  id: string;
  time: number;
  committed?: Patch<'run.committed'>;
}

/** An error keeps its knot or profile from being used, and a warning does not. */
export interface Problem {
  severity: 'error' | 'warning';
  file: string;
  /** From 1. */
  line: number;
  message: string;
}

export type RigNews =
  | { type: 'runStarted'; entry: QueuedView }
  /** After its commit, if it has one. */
  | { type: 'runEnded'; run: RunView }
  /** Knots have triggered each other too often, and the message names them. */
  | { type: 'cycle'; message: string }
  | { type: 'warning'; message: string };
