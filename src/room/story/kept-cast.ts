import type { Ledger } from '../../ledger/ledger';
import type { Entry } from '../../ledger/record';
import { Cast } from './cast';

/** Reads the cast again only after it may have changed, as its records lie all over the ledger. */
export function keptCast(ledger: Ledger): () => Promise<Cast> {
  let kept: Promise<Cast> | undefined;
  const forget = (): void => {
    kept = undefined;
  };
  const follow = (entries: Entry[]): void => {
    if (entries.some(({ verb }) => verb === 'agent.identity')) {
      forget();
    }
  };
  // These end with the ledger.
  ledger.onDidAdd(follow);
  ledger.onDidReceive(follow);
  ledger.erasures.onDidErase(follow);
  ledger.members.onDidChange(forget);
  ledger.members.onDidRefold(forget);

  return () =>
    (kept ??= Cast.load(ledger.store).catch((error: unknown) => {
      forget();
      throw error;
    }));
}
