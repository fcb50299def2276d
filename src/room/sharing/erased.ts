import { erasureArtifactOf, isByAuthor, isErasureOf } from '../../ledger/erasure';
import type { Ledger } from '../../ledger/ledger';
import { portable } from '../../ledger/portable';
import { readEntries } from '../../ledger/reader';
import type { Entry } from '../../ledger/record';
import type { Call } from './thread';

const ERASURES_PER_RECORD = 20;

/** An erased record travels behind its erasure, so that nobody sees it unaccounted for. */
export async function withErasures(ledger: Ledger, entries: Entry[]): Promise<Entry[]> {
  const hashes = entries.flatMap(({ erased }) => erased?.by ?? []);
  const erasures = hashes.length > 0 ? await ledger.store.raw.get(hashes) : [];
  return [...erasures, ...entries].map(portable);
}

/**
 * Of entries that came without their patch, stores those that their author or a member has erased.
 * Answers with all that was new here, and with the entries that nothing accounts for.
 */
export async function receiveErased(
  ledger: Ledger,
  call: Call,
  bare: Entry[],
): Promise<{ added: Entry[]; unaccounted: Entry[] }> {
  if (bare.length === 0) {
    return { added: [], unaccounted: [] };
  }
  const filter = { artifacts: bare.map(erasureArtifactOf), verbs: ['record.erased'] };
  // The feed may not have come to the erasure yet.
  const ahead = await call('query', { ...filter, limit: bare.length * ERASURES_PER_RECORD });
  const added = await ledger.receive(ahead.entries);
  const erasures = await readEntries(ledger.store.raw, filter);
  const mayErase = (erasure: Entry, entry: Entry): boolean =>
    isByAuthor(erasure, entry) || ledger.members.roleOf(erasure) !== undefined;
  const isErased = (entry: Entry): boolean =>
    erasures.some((erasure) => isErasureOf(erasure, entry) && mayErase(erasure, entry));
  added.push(...(await ledger.receive(bare.filter(isErased))));
  await ledger.erasures.finish();
  return { added, unaccounted: bare.filter((entry) => !isErased(entry)) };
}
