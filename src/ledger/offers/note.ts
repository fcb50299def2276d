import type { Ledger } from '../ledger';
import type { Hash } from '../record';

/** Whether a note to an agent tells of a draft whose member has been removed since. */
export async function isMoot({ store, members }: Ledger, note: Hash): Promise<boolean> {
  const causes = (await store.get([note])).flatMap(({ caused_by }) => caused_by);
  return (await store.get(causes)).some((cause) => cause.synced && !members.roleOf(cause));
}
