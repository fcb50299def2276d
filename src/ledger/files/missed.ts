import { bisect } from './bisect';
import { comparable } from './conform';
import type { Content } from './content';
import type { FileHistory } from './history';
import { diffLines, originsOf } from './line-diff';
import {
  idsOf,
  isMark,
  type FileRecord,
  type Hunk,
  type Line,
  type Mark,
  type Region,
} from './parts';
import type { Version } from './version';

/** How far back an editor's text is looked for. */
const MOST_RECORDS_SEARCHED = 50;

/** The hunks and marks that the file on disk is without, because it has not been written since. */
export function lackingOnDisk({ lineage }: FileHistory): string[] {
  const index = lineage.records.findLastIndex(showsDisk);
  return [...missedBy(lineage.records[index]), ...lineage.records.slice(index + 1).flatMap(idsOf)];
}

/**
 * Those hunks and marks of `unread` that writing `content` over `before` would wipe out. Any other
 * has reached the writer in some way, since it is still there.
 */
export function wipedOut(
  history: FileHistory,
  unread: FileRecord[],
  before: Version,
  content: Content,
): string[] {
  if (unread.length === 0) {
    return [];
  }
  const regions = changedRegions(history.without(unread.flatMap(idsOf)), before, content);
  const isChanged = ({ place }: Line): boolean =>
    place > (regions[bisect(regions, ({ to }) => to <= place)]?.from ?? Infinity);
  const isHit = ({ adds, removes }: Hunk): boolean =>
    (adds.length > 0 ? adds : removes).some(isChanged);
  const marks = unread.filter(isMark).filter((mark) => history.hunks(targetsOf(mark)).some(isHit));
  // A mark is missed as a whole. Without it, an unread hunk that it took out would seem to be there.
  const ruled = new Set(marks.flatMap(targetsOf));
  const hunks = unread
    .flatMap(({ hash }) => history.hunksOf(hash))
    .filter((hunk) => ruled.has(hunk.id) || isHit(hunk));
  return [...hunks.map(({ id }) => id), ...marks.map(({ hash }) => hash)];
}

/** What one has missed who holds this text: nothing since the latest version that is most like it. */
export function missedWith(history: FileHistory, lines: string[]): string[] {
  const { records } = history.lineage;
  let best = { missed: [] as string[], distance: Infinity };
  let later: string[] = [];
  for (const record of records.slice(-MOST_RECORDS_SEARCHED).reverse()) {
    const ownView = missedBy(record);
    for (const missed of ownView.length > 0 ? [later, [...ownView, ...later]] : [later]) {
      const distance = distanceOf(history.without(missed).content, lines);
      if (distance === 0) {
        return missed;
      }
      best = distance < best.distance ? { missed, distance } : best;
    }
    later = [...idsOf(record), ...later];
  }
  return best.missed;
}

function showsDisk({ verb, patch }: FileRecord): boolean {
  return verb === 'workspace.edit'
    ? patch.source !== 'typed' && patch.source !== 'resolution'
    : verb === 'workspace.written';
}

function missedBy(record: FileRecord | undefined): string[] {
  return record?.verb === 'workspace.edit' ? (record.patch.missed ?? []) : [];
}

function targetsOf({ verb, patch }: Mark): string[] {
  return verb === 'merge.resolve' ? [...patch.keeps, ...patch.drops] : patch.hunks;
}

/**
 * Where `content` differs from `before`, each between two lines that it surely has not changed. One
 * diff can pair up the wrong `}`, so a diff from the version that the writer `read` has to agree.
 */
function changedRegions(read: Version, before: Version, content: Content): Region[] {
  if (before.content.form.type !== 'text' || content.form.type !== 'text') {
    return [{ from: -Infinity, to: Infinity }];
  }
  const [asRead, asBefore] = [sourcesIn(read, content), sourcesIn(before, content)];
  const isSure = (line: Line, index: number): boolean =>
    asRead[index] ? asRead[index] === line : !shows(read, line);
  const [old, next] = comparable(before.content.lines, content.lines);
  const regions: Region[] = [];
  let [from, start, newStart] = [before.formLine?.place ?? -Infinity, 0, 0];
  const compareUpTo = (to: number, end: number, newEnd: number): void => {
    const isEmpty = start === end && newStart === newEnd;
    if (!isEmpty && old.slice(start, end).join('') !== next.slice(newStart, newEnd).join('')) {
      regions.push({ from, to });
    }
    from = to;
    start = end + 1;
    newStart = newEnd + 1;
  };
  asBefore.forEach((line, index) => {
    if (line && isSure(line, index)) {
      compareUpTo(line.place, before.lines.indexOf(line, start), index);
    }
  });
  compareUpTo(Infinity, old.length, next.length);
  return regions;
}

function shows({ lines }: Version, line: Line): boolean {
  return lines[bisect(lines, ({ place }) => place < line.place)] === line;
}

/** For each line of `content`, the line of the version that it is, if any. */
function sourcesIn(version: Version, content: Content): (Line | undefined)[] {
  const origins = originsOf(...comparable(version.content.lines, content.lines));
  return origins.map((index) => version.lines[index ?? -1]);
}

function distanceOf(content: Content, lines: string[]): number {
  if (content.form.type !== 'text') {
    return Infinity;
  }
  return diffLines(...comparable(content.lines, lines)).reduce(
    (sum, { from, to, newFrom, newTo }) => sum + (to - from) + (newTo - newFrom),
    0,
  );
}
