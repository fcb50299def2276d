import { sortCauses } from '../../../ledger/hash';
import { portable } from '../../../ledger/portable';
import type { FeedRow } from '../../../ledger/postgres/feed';
import { entrySchema, type Entry } from '../../../ledger/record';
import { hasStorableNames } from '../../../ledger/storable';
import { ownFaults } from '../../../ledger/verify';
import { DEEPEST_FIELD } from '../../data/limits';
import type { Checked } from '../protocol';

/** All that can be known of a row by itself. The feed has refused those that are too large. */
export function check(rows: FeedRow[]): Checked {
  const checked: Checked = { entries: [], bare: [], refusals: [] };
  for (const row of rows) {
    const fault = row.fault ?? faultOf(row.entry);
    if (fault === undefined) {
      const entry = portable(row.entry as Entry);
      // The hash does not cover their order, so the database could vary it from member to member.
      entry.caused_by = sortCauses(entry.caused_by);
      (entry.patch === null ? checked.bare : checked.entries).push(entry);
    } else {
      checked.refusals.push({ hash: row.hash, fault });
    }
  }
  return checked;
}

function faultOf(value: unknown): string | undefined {
  const [issue] = entrySchema.safeParse(value).error?.issues ?? [];
  if (issue) {
    return `is not a record: its "${issue.path.join('.')}" is missing or malformed`;
  }
  const entry = value as Entry;
  if (!hasStorableNames(entry)) {
    return 'has a name that is not valid text';
  }
  if (isDeeperThan(DEEPEST_FIELD, { ...entry, patch: null })) {
    return `has a field that is nested more than ${DEEPEST_FIELD} deep`;
  }
  if (entry.time < 0) {
    return 'is dated before 1970';
  }
  try {
    const [fault] = ownFaults(entry, { mayLackPatch: true });
    return fault;
  } catch {
    return 'has a patch that cannot be hashed';
  }
}

function isDeeperThan(depth: number, value: unknown): boolean {
  const parts = typeof value === 'object' && value !== null ? Object.values(value) : [];
  return parts.some((part) => depth === 0 || isDeeperThan(depth - 1, part));
}
