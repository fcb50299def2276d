import { readErasures, review } from '../../ledger/erasure-review';
import { NO_RIGHTS } from '../../ledger/erasure-rights';
import type { SettledErasures } from '../../ledger/erasures';
import type { Ledger } from '../../ledger/ledger';

/**
 * Undefined if an erasure has yet to be carried out, or if a roster decides which are to be.
 * `known` must be from after the last erasure arrived. Only its idle records are then read again.
 */
export async function readSettledErasures(
  { store, members, home }: Ledger,
  known: SettledErasures | undefined,
): Promise<SettledErasures | undefined> {
  if (members.membership) {
    return undefined;
  }
  if (known?.idle.length === 0) {
    return known;
  }
  const byRecord = await readErasures(store.raw, known?.idle);
  const { erased, wipes } = await review(store.raw, byRecord, home, NO_RIGHTS);
  if (wipes.length > 0) {
    return undefined;
  }
  return {
    erased: [...(known?.erased ?? []), ...erased],
    idle: [...byRecord.keys()].filter((hash) => !erased.has(hash)),
  };
}
