import type { Ledger } from '../../ledger/ledger';
import type { Entry } from '../../ledger/record';
import { Cast } from './cast';

/**
 * Reads the cast again only after it may have changed, as its records lie all over the ledger.
 * `identities` are the present ones of a room that is not shared, if they are at hand.
 */
export function keptCast(ledger: Ledger, identities?: Entry[]): () => Promise<Cast> {
  let atHand = identities;
  let kept: Promise<Cast> | undefined;
  const load = async (): Promise<Cast> => (atHand ? Cast.of(atHand) : Cast.load(ledger.store));
  const forget = (): void => {
    atHand = undefined;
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
    (kept ??= load().catch((error: unknown) => {
      forget();
      throw error;
    }));
}
