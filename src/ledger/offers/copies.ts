import { attempt } from '../../common/attempt';
import { groupBy } from '../../common/group-by';
import { FileHistory } from '../files/history';
import type { FileRecord } from '../files/parts';
import { isFileRecord } from '../files/read-history';
import { compare } from '../folds/order';
import { roleOf, signerOf } from '../members/roles';
import type { Member, Roster } from '../members/roster';
import { understand, type Entry } from '../record';
import { bounded, isPlausible } from './bounded';
import { latestLineOf } from './latest-line';
import { isWork } from './work';

/** One member's file, as that member's records tell it. */
export interface Copy {
  member: Member;
  history: FileHistory;
}

export interface Copies {
  /** Of the members who have worked on the file, by fingerprint. */
  copies: Copy[];
  /** The fingerprints of those whose records of it are malformed, so that none of them counts. */
  malformed: string[];
}

/** From the entries of one `file:` artifact, in any order. */
export function copiesOf(entries: Entry[], roster: Roster): Copies {
  const counted = entries.filter((entry) => roleOf(entry, roster) !== undefined);
  const found: Copies = { copies: [], malformed: [] };
  for (const [home, own] of [...groupBy(counted, signerOf)].sort(([a], [b]) => (a < b ? -1 : 1))) {
    const member = roster.members.get(home);
    const records = recordsOf(own);
    if (member && records.some(({ verb, patch }) => verb === 'workspace.edit' && isWork(patch))) {
      const history = attempt(() => bounded(() => soundHistoryOf(latestLineOf(records))));
      if (history) {
        found.copies.push({ member, history });
      } else {
        found.malformed.push(home);
      }
    }
  }
  return found;
}

/**
 * What one home's history is made of, since its last erasure. Each has the role that it claims,
 * because that home has merged its disk by those, whatever the roster grants.
 */
export function recordsOf(entries: Entry[]): FileRecord[] {
  const sorted = entries.toSorted(compare);
  return sorted.slice(sorted.findLastIndex(({ erased }) => erased) + 1).flatMap((entry) => {
    const record = understand(entry);
    return record && isFileRecord(record) ? [{ ...record, role: entry.role }] : [];
  });
}

/** Undefined if it has an edit that does not fit, or no text at all. */
function soundHistoryOf(records: FileRecord[]): FileHistory | undefined {
  const edits = records.filter((record) => record.verb === 'workspace.edit');
  if (!edits.every(({ patch }) => isPlausible(patch))) {
    return undefined;
  }
  const history = new FileHistory(records);
  const fits = edits.every(
    ({ hash, patch }) => history.hunksOf(hash).length === patch.hunks.length,
  );
  const { formLine } = history.current;
  return fits && (formLine !== undefined || edits.length === 0) ? history : undefined;
}
