import type { FileHistory } from '../files/history';
import { diffLines, type Difference } from '../files/line-diff';
import { byId, isOutside, withBasis, withHeirs, type Hunk, type Line } from '../files/parts';
import type { Version } from '../files/version';
import { isAlike, keyOf, keyOfLine, wordsIn } from './keys';
import { seenAmong } from './seen';
import { within } from './spans';
import { stretchesOf, type Stretch } from './three-way';
import { hunksIn, isWork, takenIn } from './work';

/** A change that stands on one home, and that another has never had. */
export interface Piece extends Stretch {
  /** It creates, deletes or replaces the file, or one of the two files is not text. */
  isWhole: boolean;
  /** The work that shows in it, by id. */
  hunks: Hunk[];
  /** Those, with the earlier attempts that they have replaced. */
  covers: Hunk[];
  /** For a clash, our lines that they have never had there. */
  inTheWay: Line[];
}

/**
 * What `ours` lacks of the work in `theirs`, in the order of the file.
 *
 * Two homes share no line ids, and may be at different commits. So their text without that work is
 * the base of a three-way merge, and all else that differs between the two is left alone.
 */
export function lacking(theirs: FileHistory, ours: FileHistory): Piece[] {
  const taken = takenIn(ours);
  const work = hunksIn(theirs).filter(({ id, edit }) => isWork(edit.patch) && !taken.has(id));
  const pieces = piecesOf(theirs, ours.current, work);
  if (pieces.length === 0) {
    return pieces;
  }
  const places = pieces.map((piece) => piece.ours);
  const seen = seenAmong(work, { theirs, ours }, places);
  const unseen = work.filter((hunk) => !seen.has(hunk));
  return unseen.length < work.length ? piecesOf(theirs, ours.current, unseen) : pieces;
}

/**
 * The ids of their hunks of which nothing is lacking once the pieces that are `due` have been taken.
 * That includes attempts that cancel out, but no work that is out of their file and may come back.
 */
export function takenWith(
  { theirs, ours }: { theirs: FileHistory; ours: FileHistory },
  due: Piece[],
  left: Piece[],
): string[] {
  const coversOf = (pieces: Piece[]): Set<Hunk> => new Set(pieces.flatMap(({ covers }) => covers));
  const [covered, unfinished, taken] = [coversOf(due), coversOf(left), takenIn(ours)];
  const { losses } = theirs.current;
  const isAway = (hunk: Hunk): boolean =>
    losses.has(hunk) || hunk.heirs.some(({ edit }) => isOutside(edit.patch));
  return hunksIn(theirs)
    .filter((hunk) => isWork(hunk.edit.patch) && !taken.has(hunk.id) && !unfinished.has(hunk))
    .filter((hunk) => covered.has(hunk) || !isAway(hunk))
    .map(({ id }) => id);
}

function piecesOf(history: FileHistory, ours: Version, work: Hunk[]): Piece[] {
  const theirs = history.current;
  if (work.length === 0 || isAlike(theirs.content, ours.content)) {
    return [];
  }
  const base = history.without(work.map(({ id }) => id));
  const isWhole = [base, theirs, ours].some(({ content }) => content.form.type !== 'text');
  const stretches = isWhole ? wholeFile(base, theirs, ours) : byLines(base, theirs, ours);
  const due = new Set(work);
  const isNew = (hunk: Hunk): boolean => base.losses.has(hunk) && !theirs.losses.has(hunk);
  const present = new Set([theirs.formLine, ...theirs.lines]);

  return stretches.flatMap((stretch) => {
    const linesOf = (version: Version, side: 'base' | 'theirs' | 'ours'): Line[] =>
      isWhole && version.formLine
        ? [version.formLine, ...version.lines]
        : within(version.lines, stretch[side]);
    const [old, next] = [linesOf(base, 'base'), linesOf(theirs, 'theirs')];
    const involved = new Set([
      ...withBasis(next.map(({ hunk }) => hunk).filter(isNew), isNew),
      ...withHeirs(old.flatMap(({ removers }) => removers).filter(isNew), isNew),
    ]);
    const covers = [...involved].filter((hunk) => due.has(hunk)).sort(byId);
    const words = wordsOf(next);
    const shows = ({ adds }: Hunk): boolean =>
      adds.length === 0
        ? theirs.content.form.type === 'text'
        : adds.some((line) => present.has(line));
    // A formatter, or a stash and its return, puts lines of its own in the place of the work's.
    const isRetold = ({ adds }: Hunk): boolean =>
      wordsOf(adds) !== '' && words.includes(wordsOf(adds));
    const hunks = covers.filter(
      (hunk) =>
        shows(hunk) || (!hunk.heirs.some((heir) => isNew(heir) && due.has(heir)) && isRetold(hunk)),
    );
    const known = new Set([...old, ...next].map(keyOfLine));
    const inTheWay = linesOf(ours, 'ours').filter((line) => !known.has(keyOfLine(line)));
    return hunks.length > 0 ? [{ ...stretch, isWhole, hunks, covers, inTheWay }] : [];
  });
}

function wholeFile(base: Version, theirs: Version, ours: Version): Stretch[] {
  const all = ({ lines }: Version): Stretch['base'] => ({ from: 0, to: lines.length });
  const isClash = !isAlike(base.content, ours.content);
  return isAlike(base.content, theirs.content)
    ? []
    : [{ base: all(base), theirs: all(theirs), ours: all(ours), isClash }];
}

function byLines(base: Version, theirs: Version, ours: Version): Stretch[] {
  const keysOf = ({ content }: Version): string[] => content.lines.map(keyOf);
  const texts = { base: keysOf(base), theirs: keysOf(theirs), ours: keysOf(ours) };
  // What was changed and changed back is other lines, but the same text.
  const changes = runsBetween(base.lines, theirs.lines).flatMap(({ from, to, newFrom, newTo }) =>
    diffLines(texts.base.slice(from, to), texts.theirs.slice(newFrom, newTo)).map((inner) => ({
      from: from + inner.from,
      to: from + inner.to,
      newFrom: newFrom + inner.newFrom,
      newTo: newFrom + inner.newTo,
    })),
  );
  return stretchesOf(texts, changes);
}

/** Where two versions of one weave differ. Unlike a diff, it cannot mistake one `}` for another. */
function runsBetween(old: Line[], next: Line[]): Difference[] {
  const indexes = new Map(next.map((line, index) => [line, index]));
  const runs: Difference[] = [];
  let [from, newFrom] = [0, 0];
  for (let to = 0; to <= old.length; to++) {
    const line = old[to];
    const newTo = line ? indexes.get(line) : next.length;
    if (newTo !== undefined) {
      if (to > from || newTo > newFrom) {
        runs.push({ from, to, newFrom, newTo });
      }
      [from, newFrom] = [to + 1, newTo + 1];
    }
  }
  return runs;
}

function wordsOf(lines: Line[]): string {
  return wordsIn(lines.map(keyOfLine).join(''));
}
