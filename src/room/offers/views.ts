import type {
  Draft,
  DraftAuthor,
  Override,
  SharedConflict,
  Verdict,
} from '../../ledger/offers/cards';

export type { Draft, DraftAuthor, Override, SharedConflict, Verdict };

/** In the view of a shared room. `listOffers` and `readVerdicts` have the rest. */
export interface OffersView {
  /** Differs whenever their answers do. */
  revision: string;
  /** Those who offer something, in the roster's order, with the number of their files. */
  members: { home: string; name: string; files: number }[];
  /** Between homes, and open. */
  conflicts: number;
  /** Files that members have changed, and that will not be written here. */
  refused: number;
  /** Whether the roster lets this home rule on a conflict. */
  canRule: boolean;
}

/**
 * How a change stands against this folder.
 *
 * `fits`: it merges. `wins`: it replaces a draft here that has lost to it. `conflict`: an equal has
 * changed the same lines, and nobody has ruled. `misfit`: the lines here are not those it changed.
 * The first two are taken by default, and the others only with `replaces`.
 */
export type Fit = 'fits' | 'wins' | 'conflict' | 'misfit';

export type FileChange = 'created' | 'modified' | 'deleted';

/** What one member has changed in one file, and this folder lacks. It holds none of the text. */
export interface Offer {
  /** Relative to the room's folder. */
  path: string;
  /** A fingerprint. */
  member: string;
  /** What taking it does here. */
  change: FileChange;
  movedFrom?: string;
  movedTo?: string;
  /** In lines. */
  added: number;
  removed: number;
  /** How many of its changes stand in each way. */
  fits: Record<Fit, number>;
  /** Newest first. */
  authors: OfferAuthor[];
}

export interface OfferAuthor {
  /** Absent for the member's own typing. */
  agent?: string;
  scope?: string;
  /** Of their latest edit in the offer, by their clock. */
  time: number;
}

/** Names and titles are other people's words: show them as text. */
export interface ListedOffer extends Offer {
  /** Absolute. */
  file: string;
  memberName: string;
  /** `name` is the agent's or the member's, and `topic` is the conversation's title. */
  authors: (OfferAuthor & { name: string; topic?: string })[];
}

export interface Refusal {
  /** As the member's record has it, so it may hold anything. Never open it. */
  path: string;
  /** A fingerprint. */
  member: string;
  /** A sentence. */
  reason: string;
}

export interface OfferList {
  /** By member, in the roster's order, then by path. */
  offers: ListedOffer[];
  /** By path, the files that have a verdict, with the number of each kind in it. */
  contested: { path: string; conflicts: number; overrides: number }[];
  /** By path. */
  refused: (Refusal & { memberName: string })[];
}

export interface OfferedFile {
  path: string;
  /** Absolute. */
  file: string;
  change: FileChange;
  movedFrom?: string;
  movedTo?: string;
  /** The file now, and after taking. Empty for no file, and some words for one that is not text. */
  before: string;
  after: string;
  isText: boolean;
  /** The fingerprints of those whose changes it takes. */
  members: string[];
  /** Sentences to show beside it, such as that it will be executable. */
  cautions: string[];
}

export interface OfferPreview {
  token: string;
  /** By path. */
  files: OfferedFile[];
  /** What taking leaves out. `line` is in the file here, from 1. */
  left: (Refusal & { line?: number; canReplace: boolean })[];
}
