import type { Interaction } from '../record';
import type { Verb } from '../verbs';
import { homeOf } from './actor';
import { compare, positionOf, type Position } from './order';
import type { Row } from './rows';

export const FRONTIER_VERBS: Verb[] = ['scope.opened', 'frontier.rewind'];

export type Rewind = Interaction<'frontier.rewind'>;

/** All that lies strictly between two records of a conversation. */
export interface Span {
  after: Position;
  before: Position;
}

/**
 * Which part of a conversation is live. A rewind only moves a pointer, so the conversation is a
 * tree, and what is live is the path from its newest record back to the root:
 *
 *     A  B  C  rewind to A  D  rewind to C  E
 *     A  B  C  ·            ·               E
 */
export interface Frontier {
  /** Oldest first. */
  rewinds: Rewind[];
  /** Newest first. */
  rewound: Span[];
}

/** From a conversation's records with `FRONTIER_VERBS`. Only the home that opened it can rewind it. */
export function frontierOf(records: Interaction[]): Frontier {
  const ordered = records.toSorted(compare);
  const opening = ordered.find(({ verb }) => verb === 'scope.opened');
  const rewinds = ordered
    .filter((record) => record.verb === 'frontier.rewind')
    .filter((record) => opening && mayRewind(record, opening));
  return { rewinds, rewound: rewoundAt(rewinds) };
}

/** What was rewound when `tip` was the conversation's last record; without it, what is now. */
export function rewoundAt(rewinds: Rewind[], tip?: Position): Span[] {
  const spans: Span[] = [];
  let cursor = tip;
  for (const rewind of rewinds.toReversed()) {
    if (rewind.patch.movesConversation && (!cursor || compare(rewind, cursor) <= 0)) {
      cursor = rewind.patch.to;
      spans.push({ after: cursor, before: positionOf(rewind) });
    }
  }
  return spans;
}

/** For a record or a row of the frontier's own conversation. */
export function isRewound({ rewound }: Pick<Frontier, 'rewound'>, position: Position): boolean {
  return rewound.some(
    ({ after, before }) => compare(after, position) < 0 && compare(position, before) < 0,
  );
}

/** Whether the conversation has been rewound after a position; without one, ever. */
export function hasMovedSince({ rewound: [latest] }: Frontier, since?: Position): boolean {
  return latest !== undefined && (!since || compare(latest.before, since) > 0);
}

/** For a row, or a note that goes with the edits which it quotes, however much later it came. */
export function isForgotten(
  frontier: Frontier,
  { position, edits = [] }: { position: Position; edits?: Position[] },
): boolean {
  return [position, ...edits].some((each) => isRewound(frontier, each));
}

export function markRewound(frontier: Frontier, rows: Row[]): Row[] {
  return rows.map((row) => {
    const marked = isForgotten(frontier, row) ? { ...row, isRewound: true } : row;
    return marked.kind === 'rewind'
      ? { ...marked, canBringBack: canBringBack(frontier, marked.id) }
      : marked;
  });
}

/** An imported conversation can be taken up here. */
function mayRewind({ actor, imported }: Rewind, opening: Interaction): boolean {
  return homeOf(actor) === homeOf(opening.actor) || (opening.imported === true && !imported);
}

function canBringBack(frontier: Frontier, id: string): boolean {
  const { rewinds } = frontier;
  const rewind = rewinds.find(({ target }) => target.artifact === id);
  if (!rewind) {
    return false;
  }
  const { from, movesConversation } = rewind.patch;
  return movesConversation
    ? isRewound(frontier, from)
    : !rewinds.some(({ patch }) => patch.files && patch.to.hash === from.hash);
}
