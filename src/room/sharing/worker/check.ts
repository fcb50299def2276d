import { sortCauses } from '../../../ledger/hash';
import { hasValidSignature, hasValidSignatureAside } from '../../../ledger/identity';
import { portable } from '../../../ledger/portable';
import type { FeedRow } from '../../../ledger/postgres/feed';
import type { Entry } from '../../../ledger/record';
import { shapeErrorOf } from '../../../ledger/storable';
import { ownFaults } from '../../../ledger/verify';
import { whyUnstorable } from '../../data/limits';
import type { Checked } from '../protocol';

/** Fewer signatures are checked sooner than another thread would wake. */
const FEW = 16;
/** Enough to keep the thread pool busy, and too few to hold up the files that also go through it. */
const AT_ONCE = 125;

/** All that can be known of a row by itself. The feed has refused those that are too large. */
export async function check(rows: FeedRow[]): Promise<Checked> {
  const verify = rows.length < FEW ? hasValidSignature : hasValidSignatureAside;
  const faultOf = async (row: FeedRow): Promise<string | undefined> => {
    const entry = row.entry as Entry;
    return row.fault ?? shapeFault(entry) ?? proofFault(entry, await verify(entry));
  };
  const faults: (string | undefined)[] = [];
  for (let start = 0; start < rows.length; start += AT_ONCE) {
    faults.push(...(await Promise.all(rows.slice(start, start + AT_ONCE).map(faultOf))));
  }

  const checked: Checked = { entries: [], bare: [], refusals: [] };
  for (const [index, row] of rows.entries()) {
    const fault = faults[index];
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
  const [issue] = shapeErrorOf(value)?.issues ?? [];
  if (issue) {
    return `is not a record: its "${issue.path.join('.')}" is missing or malformed`;
  }
  return whyUnstorable(value as Entry);
}

function proofFault(entry: Entry, isSigned: boolean): string | undefined {
  try {
    const [fault] = ownFaults(entry, { mayLackPatch: true, isSigned });
    return fault;
  } catch {
    return 'has a patch that cannot be hashed';
  }
}
