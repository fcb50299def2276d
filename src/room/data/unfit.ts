import { membershipOf, scanWhole } from '../../ledger/members/trusted-store';
import type { Entry, Hash } from '../../ledger/record';
import type { Store } from '../../ledger/store';

/**
 * The synced records that an export leaves out. An import forgets that a record was unverified, and
 * refuses a whole file for one missing cause, so anyone could otherwise spoil a member's backups.
 * Those that a record of this store's own rests on stay in.
 */
export async function unfitForExport(store: Store): Promise<ReadonlySet<Hash>> {
  if (!(await membershipOf(store))) {
    return new Set();
  }
  const times = new Map<Hash, number>();
  const causesOfUnfit = new Map<Hash, Hash[]>();
  const isFit = ({ unverified, patch, erased, caused_by, time }: Entry): boolean =>
    !unverified &&
    (patch !== null || erased !== undefined) &&
    caused_by.every((cause) => (times.get(cause) ?? Infinity) < time);

  const needed: Hash[] = [];
  for await (const entry of scanWhole(store)) {
    if (entry.synced && !isFit(entry)) {
      causesOfUnfit.set(entry.hash, entry.caused_by);
    } else {
      times.set(entry.hash, entry.time);
      needed.push(...entry.caused_by.filter((cause) => causesOfUnfit.has(cause)));
    }
  }
  for (const hash of needed) {
    causesOfUnfit.get(hash)?.forEach((cause) => needed.push(cause));
    causesOfUnfit.delete(hash);
  }
  return new Set(causesOfUnfit.keys());
}
