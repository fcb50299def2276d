import { erasedBy, erasureArtifactOf, isByAuthor, isErasure } from '../../ledger/erasure';
import { binds, readRights } from '../../ledger/erasure-rights';
import type { Ledger } from '../../ledger/ledger';
import { signerOf } from '../../ledger/members/roles';
import { portable } from '../../ledger/portable';
import type { Entry, Hash, StoredEntry } from '../../ledger/record';
import type { Wipe } from '../../ledger/store';
import { erasuresOfGuestCopies } from '../erasure/guest-copies';
import type { Refusal } from './protocol';
import type { Call } from './thread';

const ERASURES_PER_RECORD = 20;
const MOST_ADMISSIONS = 1000;
/** A member whose clock or roster differs may keep restoring a row that this machine erases. */
const MOST_WIPES_OF_A_ROW = 5;

/** An erased record travels behind its erasure, so that nobody sees it unaccounted for. */
export async function withErasures(ledger: Ledger, entries: Entry[]): Promise<Entry[]> {
  const hashes = entries.flatMap(({ erased }) => erased?.by ?? []);
  const erasures = hashes.length > 0 ? await ledger.store.raw.get(hashes) : [];
  return [...erasures, ...entries].map(portable);
}

/**
 * Of entries that came without their patch, stores those that their author or an owner has erased.
 * Answers with all that was new here, and with the entries that nothing accounts for.
 */
export async function receiveErased(
  ledger: Ledger,
  call: Call,
  bare: Entry[],
): Promise<{ added: StoredEntry[]; unaccounted: Entry[] }> {
  const added: StoredEntry[] = [];
  if (bare.length === 0) {
    return { added, unaccounted: [] };
  }
  // The feed may not have come to the erasure yet, or to the grant that made its home an owner.
  const lookAhead = [
    {
      artifacts: bare.map(erasureArtifactOf),
      verbs: ['record.erased'],
      limit: bare.length * ERASURES_PER_RECORD,
    },
    { verbs: ['member.admitted'], limit: MOST_ADMISSIONS },
  ];
  let accounted = await ledger.erasures.accountedFor(bare);
  for (const query of lookAhead) {
    if (bare.some(({ hash }) => !accounted.has(hash))) {
      added.push(...(await ledger.receive((await call('query', query)).entries)));
      accounted = await ledger.erasures.accountedFor(bare);
    }
  }
  added.push(...(await ledger.receive(bare.filter(({ hash }) => accounted.has(hash)))));
  await ledger.erasures.finish();
  return { added, unaccounted: bare.filter(({ hash }) => !accounted.has(hash)) };
}

/** The erasures among entries that have just arrived that take nothing from a record here. */
export async function voidErasures(ledger: Ledger, added: Entry[]): Promise<Refusal[]> {
  const erasures = added.filter(isErasure);
  if (erasures.length === 0) {
    return [];
  }
  const rights = await readRights(ledger.store.raw, ledger.members);
  const held = await ledger.store.raw.get(erasures.map(erasedBy));
  const byHash = new Map(held.map((entry) => [entry.hash, entry]));
  const idle = erasures.filter((erasure) => {
    const entry = byHash.get(erasedBy(erasure));
    const home = signerOf(erasure);
    // A newcomer's erasure of its own record will bind once it is admitted.
    const isEarly = entry && isByAuthor(erasure, entry) && !rights.roster?.members.has(home);
    return entry && !isEarly && !binds(erasure, entry, rights);
  });
  const excused = await erasuresOfGuestCopies(ledger.store, idle);
  return idle
    .filter(({ hash }) => !excused.has(hash))
    .map((erasure) => ({
      hash: erasure.hash,
      fault: `would erase ${erasedBy(erasure)}, which the key ${signerOf(erasure)} may not`,
    }));
}

/** Puts back patches that are gone without an erasure, even from rows that are marked as erased. */
export async function restorePatches(ledger: Ledger, call: Call, lost: Entry[]): Promise<void> {
  const held = lost.length > 0 ? await ledger.store.raw.get(lost.map(({ hash }) => hash)) : [];
  const whole = held.filter(({ patch }) => patch !== null);
  if (whole.length > 0) {
    await call('overwrite', whole.map(portable));
  }
}

/**
 * Keeps the database without what has been erased, for one connection. Every member does so, since
 * the one who erased may be away when a backup or a member who was offline brings the content back.
 */
export class Wiper {
  readonly #done = new Set<Hash>();
  readonly #counts = new Map<Hash, number>();

  constructor(
    private readonly ledger: Ledger,
    private readonly call: Call,
  ) {}

  get hasWork(): boolean {
    return this.#due().length > 0;
  }

  /** For entries that the database has just shown with their patches. */
  noteWhole(entries: Entry[]): void {
    entries.forEach(({ hash }) => this.#done.delete(hash));
  }

  /** A row is wiped only once `push` has put its erasure there. */
  async wipeAfter(push: () => Promise<void>): Promise<void> {
    const wipes = this.#due();
    await push();
    for (const { hash } of wipes) {
      this.#done.add(hash);
      this.#counts.set(hash, (this.#counts.get(hash) ?? 0) + 1);
    }
    if (wipes.length > 0) {
      await this.call('erase', wipes);
    }
  }

  #due(): Wipe[] {
    return this.ledger.erasures.shared.filter(
      ({ hash }) => !this.#done.has(hash) && (this.#counts.get(hash) ?? 0) < MOST_WIPES_OF_A_ROW,
    );
  }
}
