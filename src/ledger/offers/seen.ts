import { bisect } from '../files/bisect';
import type { FileHistory } from '../files/history';
import { isOutside, withBasis, type Hunk, type Line } from '../files/parts';
import { hasWords, keyOfLine } from './keys';
import type { Span } from './spans';
import { hunksIn, isWork } from './work';

/** Someone else may have changed a few of its lines before git brought it here. */
const ENOUGH = 0.75;
/** A diff may be this many lines off, among lines that are alike. */
const SLACK = 2;

/**
 * Those of their hunks that our file has held at some time, though no record says so: git has
 * brought them, or a third home's offer, or the very same change was made here. Only a line that a
 * hunk was the first to add tells of it, and only around `places`, which are in our present text.
 */
export function seenAmong(
  hunks: Hunk[],
  { theirs, ours }: { theirs: FileHistory; ours: FileHistory },
  places: Span[],
): Set<Hunk> {
  const near = linesEverAt(ours, places);
  const keysOf = (lines: Line[]): Set<string> => new Set(lines.map(keyOfLine));
  const arrived = near.filter(({ hunk }) => !isWork(hunk.edit.patch));
  const byAnyWay = keysOf(arrived);
  const byGit = keysOf(arrived.filter(({ hunk }) => isOutside(hunk.edit.patch)));
  const twins = new Set([...new Set(near.map(({ hunk }) => hunk))].map(effectOf));
  const firsts = firstAuthorsIn(theirs);
  const present = new Set(theirs.current.lines);

  function isSeen(hunk: Hunk): boolean {
    const novel = hunk.adds.filter((line) => firsts.get(keyOfLine(line)) === hunk);
    const lasting = novel.filter((line) => present.has(line));
    const signs = (lasting.length > 0 ? lasting : novel).map(keyOfLine);
    return (
      signs.length > 0 &&
      (twins.has(effectOf(hunk)) ||
        signs.every((key) => byAnyWay.has(key)) ||
        signs.filter((key) => byGit.has(key)).length >= signs.length * ENOUGH)
    );
  }

  const seen = withBasis(hunks.filter(isSeen), () => true);
  const unseen = new Set(hunks.filter((hunk) => !seen.has(hunk)));
  // A deletion leaves no sign, but is moot unless we have its lines, or a draft in their place.
  const isSpent = ({ adds, edit }: Hunk): boolean => adds.length === 0 || isOutside(edit.patch);
  const kept = keysOf(near.filter(({ removers }) => !removers.some(isSpent)));
  const isMoot = ({ adds, removes, basis }: Hunk): boolean => {
    const keys = adds.length === 0 ? removes.map(keyOfLine).filter(hasWords) : [];
    const isGone = keys.length > 0 && !keys.some((key) => kept.has(key));
    return isGone && !basis.some((hunk) => unseen.has(hunk));
  };
  return new Set([...seen, ...hunks.filter(isMoot)]);
}

/** Also those that have been replaced since, but none that was undone or lost a merge. */
function linesEverAt(history: FileHistory, places: Span[]): Line[] {
  const { lines, losses } = history.current;
  const weave = history.weave.lines();
  const indexOf = (line: Line | undefined): number | undefined =>
    line && bisect(weave, ({ place }) => place < line.place);
  const found = places.flatMap(({ from, to }) =>
    weave.slice(indexOf(lines[from - 1 - SLACK]), indexOf(lines[to + SLACK])),
  );
  return found.filter(({ hunk }) => !losses.has(hunk));
}

function firstAuthorsIn(history: FileHistory): Map<string, Hunk> {
  const { losses } = history.current;
  const firsts = new Map<string, Hunk>();
  for (const hunk of hunksIn(history).filter((each) => !losses.has(each))) {
    for (const key of hunk.adds.map(keyOfLine)) {
      if (!firsts.has(key) && hasWords(key)) {
        firsts.set(key, hunk);
      }
    }
  }
  return firsts;
}

function effectOf({ removes, adds }: Hunk): string {
  return JSON.stringify([removes.map(keyOfLine), adds.map(keyOfLine)]);
}
