import { sortCauses } from '../../../ledger/hash';
import { hasValidSignature, hasValidSignatureAside } from '../../../ledger/identity';
import { portable } from '../../../ledger/portable';
import type { FeedRow } from '../../../ledger/postgres/feed';
import { entrySchema, type Entry } from '../../../ledger/record';
import { hasStorableNames } from '../../../ledger/storable';
import { ownFaults } from '../../../ledger/verify';
import { DEEPEST_FIELD } from '../../data/limits';
import type { Checked } from '../protocol';

/** Enough to keep the thread pool busy, and too few to hold up the files that also go through it. */
const AT_ONCE = 16;

/** All that can be known of a row by itself. The feed has refused those that are too large. */
export async function check(rows: FeedRow[]): Promise<Checked> {
  const faults = new Map<FeedRow, string | undefined>();
  const due = rows.values();
  // A few are checked sooner than another thread would wake.
  const verify = rows.length < AT_ONCE ? hasValidSignature : hasValidSignatureAside;
  const checkNext = async (): Promise<void> => {
    for (const row of due) {
      const entry = row.entry as Entry;
      faults.set(row, row.fault ?? shapeFault(entry) ?? proofFault(entry, await verify(entry)));
    }
  };
  await Promise.all(Array.from({ length: Math.min(rows.length, AT_ONCE) }, checkNext));

  const checked: Checked = { entries: [], bare: [], refusals: [] };
  for (const row of rows) {
    const fault = faults.get(row);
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

function shapeFault(value: unknown): string | undefined {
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
  return entry.time < 0 ? 'is dated before 1970' : undefined;
}

function proofFault(entry: Entry, isSigned: boolean): string | undefined {
  try {
    const [fault] = ownFaults(entry, { mayLackPatch: true, isSigned });
    return fault;
  } catch {
    return 'has a patch that cannot be hashed';
  }
}

function isDeeperThan(depth: number, value: unknown): boolean {
  const parts = typeof value === 'object' && value !== null ? Object.values(value) : [];
  return parts.some((part) => depth === 0 || isDeeperThan(depth - 1, part));
}
