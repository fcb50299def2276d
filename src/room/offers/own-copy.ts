import { isSameContent, type Content } from '../../ledger/files/content';
import { draftEdit } from '../../ledger/files/draft';
import { FileHistory } from '../../ledger/files/history';
import { lackingOnDisk } from '../../ledger/files/missed';
import type { EditPatch } from '../../ledger/files/patches';
import { sha256 } from '../../ledger/hash';
import { signerOf } from '../../ledger/members/roles';
import { recordsOf } from '../../ledger/offers/copies';
import type { Entry } from '../../ledger/record';

const NOBODY = 'supposed';

/**
 * This home's history of a file, brought up to what is `onDisk` in memory only. If a look at an
 * offer recorded the file, any member could have it shared just by naming it.
 */
export function ownHistory(entries: Entry[], home: string, onDisk: Content): FileHistory {
  const own = entries.filter((entry) => !entry.imported && signerOf(entry) === home);
  const history = new FileHistory(recordsOf(own));
  const unwritten = lackingOnDisk(history);
  const known = history.isEmpty ? [] : [history.current, history.without(unwritten)];
  if (!known.some(({ content }) => isSameContent(content, onDisk))) {
    suppose(history, onDisk, { source: history.isEmpty ? 'baseline' : 'outside' }, unwritten);
  }
  return history;
}

/** Adds an edit that is never recorded. */
export function suppose(
  history: FileHistory,
  content: Content,
  facts: Pick<EditPatch, 'source' | 'taken'>,
  missed: string[] = [],
): void {
  const patch = { ...facts, ...draftEdit(history, NOBODY, content, missed) };
  const hash = sha256([NOBODY, ...patch.parents].join());
  history.add({ hash, actor: NOBODY, role: 'owner', verb: 'workspace.edit', patch, time: 0 });
}
