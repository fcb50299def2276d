import { conform } from '../../ledger/files/conform';
import { isSameContent, type Content } from '../../ledger/files/content';
import type { FileHistory } from '../../ledger/files/history';
import { lackingOnDisk, wipedOut } from '../../ledger/files/missed';
import { idsOf, isOutside, type FileRecord } from '../../ledger/files/parts';

const CONFLICT_MARKER = '<<<<<<< ';

/** What one has missed who puts `content` on disk, and whose last read lacks the `unread` records. */
export function missedByWriter(
  history: FileHistory,
  unread: FileRecord[],
  isNews: (record: FileRecord) => boolean,
  content: Content,
): string[] {
  const lacking = lackingOnDisk(history);
  const onDisk = history.without(lacking);
  // Without the bytes of every version, there is only the last one to keep.
  if ([content, onDisk.content].some(({ form }) => form.type === 'huge')) {
    return lacking;
  }
  // Whoever resolves a conflict of git's means to replace what git has brought.
  const isResolving = unread.some((record) => addsMarkers(history, record));
  const news = unread.filter((each) => isNews(each) && !(isResolving && isOutsideEdit(each)));
  const wiped = wipedOut(history, news, onDisk, content);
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

function isOutsideEdit(record: FileRecord): boolean {
  return record.verb === 'workspace.edit' && isOutside(record.patch);
}

function addsMarkers(history: FileHistory, { hash }: FileRecord): boolean {
  const added = history.hunksOf(hash).flatMap(({ adds }) => adds);
  return added.some(({ text }) => text.startsWith(CONFLICT_MARKER));
}
