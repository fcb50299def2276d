import { conform } from '../../ledger/files/conform';
import { isSameContent, type Content } from '../../ledger/files/content';
import type { FileHistory } from '../../ledger/files/history';
import { lackingOnDisk, wipedOut } from '../../ledger/files/missed';
import { idsOf, isOutside, type FileRecord, type Hunk, type Line } from '../../ledger/files/parts';

const CONFLICT_MARKER = '<<<<<<< ';

/** A conversation whose last read lacks the `unread` records. */
interface StaleWriter {
  scope: string;
  unread: FileRecord[];
  isNews: (record: FileRecord) => boolean;
}

/** What a writer has missed who puts `content` on disk. */
export function missedByWriter(
  history: FileHistory,
  { scope, unread, isNews }: StaleWriter,
  content: Content,
): string[] {
  const lacking = lackingOnDisk(history);
  const onDisk = history.without(lacking);
  // Whoever resolves a conflict of git's means to replace what git has brought.
  const isResolving = unread.some((record) => addsMarkers(history, record));
  const news = unread.filter((each) => isNews(each) && !(isResolving && isOutsideEdit(each)));
  const wiped = wipedOut(history, news, onDisk, content).filter(
    (id) => !history.hunks([id]).some((hunk) => onlyFormats(hunk, scope)),
  );
  if (wiped.length === 0) {
    return lacking;
  }

  const missed = [...new Set([...lacking, ...wiped])];
  const base = history.without(missed).content;
  // They have cancelled out, as a stash and its return do.
  if (isSameContent(base, onDisk.content)) {
    return lacking;
  }
  // After git or `rm` has taken its work back, an agent that writes again means to.
  const hunks = history.hunks(missed);
  const isTryingAgain =
    hunks.length === missed.length &&
    hunks.every(({ edit }) => isOutside(edit.patch)) &&
    (onDisk.content.form.type === 'absent' ||
      isSameContent(base, conform(base, content)) ||
      isSameContent(onDisk.content, history.without(unread.flatMap(idsOf)).content));
  return isTryingAgain ? lacking : missed;
}

/**
 * What an outside edit has missed. That is all that waits to be written, unless it takes back the
 * write which that is waiting on: a hard reset means to discard them both.
 */
export function missedByOutsider(history: FileHistory, content: Content): string[] {
  const lacking = lackingOnDisk(history);
  const stale = history.lineage.records.findLast(({ verb }) => verb === 'workspace.edit');
  if (lacking.length === 0 || stale?.verb !== 'workspace.edit' || !stale.patch.scope) {
    return lacking;
  }
  const before = history.without([...lacking, ...idsOf(stale)]).content;
  return isSameContent(before, content) ? [] : lacking;
}

/** Whether an outside edit has only laid out anew what this conversation wrote. */
function onlyFormats({ edit, removes, adds }: Hunk, scope: string): boolean {
  const gist = (lines: Line[]): string =>
    lines.map(({ text }) => text.replace(/[\s;,'"]/g, '')).join('');
  return (
    isOutside(edit.patch) &&
    removes.length > 0 &&
    removes.every(({ hunk }) => hunk.edit.patch.scope === scope) &&
    gist(removes) === gist(adds)
  );
}

function isOutsideEdit(record: FileRecord): boolean {
  return record.verb === 'workspace.edit' && isOutside(record.patch);
}

function addsMarkers(history: FileHistory, { hash }: FileRecord): boolean {
  const added = history.hunksOf(hash).flatMap(({ adds }) => adds);
  return added.some(({ text }) => text.startsWith(CONFLICT_MARKER));
}
