import { groupBy } from '../../common/group-by';
import { isHiddenFromAgents, outranks, rankOf, type Note } from './note';

/** A note while it is being folded. */
export interface Folding {
  note: Note;
  /** The fingerprint of its home. */
  signer: string;
  circle: string;
  /** Stands for its key, which may have been erased. */
  slot?: string;
  /** The notes under that key which its author had seen. */
  seen: Folding[];
}

/** Settles which of the live notes under each key stay live, as the merge of edits does. */
export function mergeKeys(all: Folding[]): void {
  const keyed = all.filter(({ slot, note }) => slot !== undefined && !isHiddenFromAgents(note));
  for (const rivals of groupBy(keyed, ({ slot }) => slot).values()) {
    rivals.forEach(replaceSeen);
    rank(rivals.map(({ note }) => note).filter(({ standing }) => standing === 'live'));
  }
}

/** That the later note goes stale or is erased does not make the earlier one right again. */
function replaceSeen({ note, seen }: Folding): void {
  const predecessors = new Set(seen);
  for (const { note: earlier, seen: before } of predecessors) {
    if (earlier.standing === 'rewound') {
      // It replaces nothing any more, so what it had replaced falls to its successor.
      before.forEach((each) => predecessors.add(each));
    } else if (earlier.standing === 'live' && !outranks(earlier.author, note.author)) {
      earlier.standing = 'replaced';
      earlier.givesWayTo = note.id;
    }
  }
}

/**
 * Equals of one home stay in conflict until its owner settles that. Between homes nobody could, so
 * there the home with the latest note wins.
 */
function rank(contenders: Note[]): void {
  const highest = Math.max(...contenders.map(({ author }) => rankOf(author)));
  const best = contenders.filter(({ author }) => rankOf(author) === highest);
  const hasOwners = new Set(best.flatMap(({ author }) => (author.ownsHome ? [author.home] : [])));
  const unbeaten = best.filter(
    ({ author }) => author.ownsHome === true || !hasOwners.has(author.home),
  );
  const winners = unbeaten.filter(({ author }) => author.home === unbeaten.at(-1)?.author.home);
  for (const note of contenders) {
    if (!winners.includes(note)) {
      note.standing = 'overridden';
      note.givesWayTo = winners.at(-1)?.id;
    } else if (winners.length > 1) {
      note.standing = 'conflict';
    }
  }
}
