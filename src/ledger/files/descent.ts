import { comparable } from './conform';
import {
  hasWords,
  reformattedLineIn,
  sameLineAmong,
  withoutEnding,
  type Addition,
  type Replacement,
} from './counterpart';
import type { FileHistory } from './history';
import { diffLines, originsOf } from './line-diff';
import type { Edit, Hunk, Line } from './parts';

/** What an edit did to a line that it added, but did not come up with. */
export type Touch = 'renamed' | 'moved' | 'reformatted' | 'restored';

/** The earlier line that a line stands for. */
export interface Forebear {
  line: Line;
  touch: Touch;
}

/**
 * The recorded line that is at `index` of a text which may have changed since. With `touch`, such
 * a change has done that to it. Undefined for a line that is new.
 */
export function findLine(
  history: FileHistory,
  texts: string[],
  index: number,
): { line: Line; touch?: Touch } | undefined {
  const { lines, content } = history.current;
  const [known, asked] = comparable(content.lines, texts);
  const sides = [known.map(withoutEnding), asked.map(withoutEnding)] as const;
  const line = lines[originsOf(...sides)[index] ?? -1];
  if (line) {
    return { line };
  }
  const all = diffLines(...sides).map((difference) => ({
    ...difference,
    removes: lines.slice(difference.from, difference.to),
    adds: asked.slice(difference.newFrom, difference.newTo),
  }));
  const replacement = all.find(({ newTo }) => index < newTo);
  if (!replacement) {
    return undefined;
  }
  const addition = { replacement, index: index - replacement.newFrom };
  const place = (lines[replacement.from - 1]?.place ?? 0) + 0.5;
  return withinEdit(all, addition) ?? amongRemoved(history, editsOf(history), addition, place);
}

/** Within one file. Undefined for a line that its edit came up with. */
export function forebearOf(history: FileHistory, line: Line): Forebear | undefined {
  const { edit } = line.hunk;
  const hunks = history.hunksOf(edit.hash);
  const all = hunks.map(replacementOf);
  const addition = additionOf(line, all[hunks.indexOf(line.hunk)]);
  const edits = editsOf(history);
  // Whoever types a line again has a reason of their own. Git does not.
  const mayRestore = edit.patch.source === 'outside' || edit.patch.source === 'shell';
  const earlier = mayRestore ? edits.slice(0, edits.indexOf(edit)) : [];
  return withinEdit(all, addition) ?? amongRemoved(history, earlier, addition, line.place);
}

/** For a line that came to `path` with a rename. `former` is the history of the old name. */
export function forebearBeforeRename(
  former: FileHistory,
  path: string,
  line: Line,
): Forebear | undefined {
  const distanceOf = ({ time }: Edit): number => Math.abs(time - line.hunk.edit.time);
  const [deletion] = editsOf(former)
    .filter(({ patch }) => patch.movedTo === path)
    .sort((a, b) => distanceOf(a) - distanceOf(b));
  const removes = deletion ? removedBy(former, deletion) : [];
  const addition = additionOf(line, { ...replacementOf(line.hunk), removes });
  const found = withinEdit([addition.replacement], addition);
  return found && { line: found.line, touch: 'renamed' };
}

function withinEdit(all: Replacement[], addition: Addition): Forebear | undefined {
  const own = sameLineAmong(addition.replacement.removes, addition);
  const removed = all.flatMap(({ removes }) => removes);
  const moved = own ? undefined : sameLineAmong(removed, addition);
  const line = own ?? moved ?? reformattedLineIn(all, addition);
  return line && { line, touch: moved ? 'moved' : 'reformatted' };
}

/** The same line, which the latest possible of these edits took from the same spot. */
function amongRemoved(
  history: FileHistory,
  edits: Edit[],
  addition: Addition,
  place: number,
): Forebear | undefined {
  const text = withoutEnding(addition.replacement.adds[addition.index] ?? '');
  for (const [index, edit] of [...edits.entries()].reverse()) {
    const removed = removedBy(history, edit);
    if (removed.some((line) => withoutEnding(line.text) === text)) {
      const isNear = nearnessTo(place, history, new Set(edits.slice(0, index)));
      const line = sameLineAmong(removed.filter(isNear), addition);
      if (line) {
        return { line, touch: 'restored' };
      }
    }
  }
  return undefined;
}

/** A line is near a place if none that the `older` edits wrote still stands between the two. */
function nearnessTo(
  place: number,
  history: FileHistory,
  older: Set<Edit>,
): (line: Line) => boolean {
  const fences = history.current.lines.filter(
    ({ hunk, text }) => older.has(hunk.edit) && hasWords(text),
  );
  const from = fences.findLast((fence) => fence.place < place)?.place ?? -Infinity;
  const to = fences.find((fence) => fence.place > place)?.place ?? Infinity;
  return (line) => line.place > from && line.place < to;
}

/** Each after those that it follows. */
function editsOf({ lineage }: FileHistory): Edit[] {
  return lineage.records.filter((record) => record.verb === 'workspace.edit');
}

function removedBy(history: FileHistory, edit: Edit): Line[] {
  return history.hunksOf(edit.hash).flatMap(({ removes }) => withText(removes));
}

function replacementOf({ removes, adds }: Hunk): Replacement {
  return { removes: withText(removes), adds: withText(adds).map(({ text }) => text) };
}

function additionOf(line: Line, replacement = replacementOf(line.hunk)): Addition {
  return { replacement, index: withText(line.hunk.adds).indexOf(line) };
}

function withText(lines: Line[]): Line[] {
  return lines.filter(({ form }) => !form);
}
