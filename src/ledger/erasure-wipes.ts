import { isDeepStrictEqual } from 'node:util';
import { WHOLE_VERBS } from './erasing/cuts';
import { blanked, patchOf } from './erasing/words';
import { isByAuthor, isErasure, patchOfErasure } from './erasure';
import { binds, remainsBy, stands, type Rights } from './erasure-rights';
import { homeOf } from './folds/actor';
import { signerOf } from './members/roles';
import type { Entry, Hash } from './record';
import type { Wipe } from './store';

/** What a record's erasures come to. */
export interface Outcome {
  /** The erasure that the record is erased by, if any. */
  by?: Hash;
  /** What the store has yet to take from the record and from those erasures. */
  wipes: Wipe[];
}

/** The erasures are the record's own, oldest first. */
export function outcomeOf(entry: Entry, erasures: Entry[], home: string, rights: Rights): Outcome {
  if (isErasure(entry)) {
    return { wipes: accountsAmong(erasures) };
  }
  const isBoundBySync = erasures.some((each) => each.synced && binds(each, entry, rights));
  return entry.synced || (entry.imported && isBoundBySync)
    ? ofMember(entry, erasures, rights)
    : ofThisLedger(entry, erasures, home);
}

/** What a shared database is to be without, given that the store here has taken the outcome. */
export function sharedWipes(
  entry: Entry,
  erasures: Entry[],
  { by, wipes }: Outcome,
  rights: Rights,
): Wipe[] {
  // A home that waits to be admitted may already have pushed a secret.
  const entitled = erasures.filter(
    (each) =>
      (!each.imported && isByAuthor(each, entry)) ||
      ((!each.imported || each.synced) && binds(each, entry, rights)),
  );
  const last = entitled.at(-1);
  if (!rights.roster || !by || !last) {
    return [];
  }
  const outdated = erasures.flatMap((erasure) => {
    const isGone = erasure.erased !== undefined || wipes.some(({ hash }) => hash === erasure.hash);
    const other = entitled.findLast(
      (each) => each.time > erasure.time || signerOf(each) !== signerOf(erasure),
    );
    return isGone && other ? { hash: erasure.hash, by: other.hash } : [];
  });
  return [{ hash: entry.hash, by: last.hash }, ...outdated];
}

/**
 * Remains are read as the record's own words, so only this home and the record's may give them.
 * A third home's erasure only accounts for a patch that came here missing.
 */
function ofThisLedger(entry: Entry, all: Entry[], home: string): Outcome {
  const erasures = all.filter((each) => !each.synced || each.importedFirst);
  // An imported one erases nothing here. It counts only for a record that came erased.
  const made = erasures.filter(({ imported }) => !imported);
  const cameErased = entry.imported && entry.patch === null && made.length === 0;
  const counting = cameErased ? erasures : made;
  const binding =
    counting.findLast(({ actor }) => homeOf(actor) === home) ??
    counting.findLast((erasure) => isByAuthor(erasure, entry));
  const last = binding ?? (entry.patch === null ? counting.at(-1) : undefined);
  if (!last) {
    return { wipes: accountsAmong(erasures) };
  }
  const by = last.hash;
  // The remains in the others may hold what the last one has erased.
  const wipes: Wipe[] = all
    .filter((each) => each !== last && !each.erased && (!each.synced || mayHoldWords(each)))
    .map(({ hash }) => ({ hash, by }));
  const remains = binding && patchOfErasure(binding)?.remains;
  return {
    by,
    wipes: entry.erased?.by === by ? wipes : [...wipes, { hash: entry.hash, by, remains }],
  };
}

/**
 * While only its author has erased from a record, it reads as the author left it. Once another home
 * has, it has no words at all: that home cannot be let choose them, and the author's choice may
 * still hold what that home meant to erase.
 */
function ofMember(entry: Entry, erasures: Entry[], rights: Rights): Outcome {
  const binding = erasures.filter(
    (each) => !each.imported || (each.synced && binds(each, entry, rights)),
  );
  const explains = (each: Entry): boolean =>
    each.synced && !each.importedFirst ? stands(each, entry, rights) : binding.length === 0;
  const counting = erasures.filter(
    (each) => binding.includes(each) || (entry.patch === null && explains(each)),
  );
  const last = counting.at(-1);
  if (!last || (binding.length === 0 && entry.erased)) {
    return { by: entry.erased?.by, wipes: accountsAmong(counting) };
  }
  const authors = counting.findLast((each) => isByAuthor(each, entry));
  const offered = authors && remainsBy(authors, entry);
  const isAuthorAlone = counting.every((each) => isByAuthor(each, entry));
  const remains = isAuthorAlone && offered !== undefined ? offered : wordless(entry, offered);

  const isInForce = offered !== undefined && isDeepStrictEqual(offered, remains);
  const wipes: Wipe[] = erasures
    .filter((each) => !each.erased && mayHoldWords(each) && !(each === authors && isInForce))
    .flatMap(({ hash }) => {
      const other = counting.findLast((each) => each.hash !== hash);
      return other ? { hash, by: other.hash } : [];
    });
  const erased = { by: last.hash, ...(remains !== undefined && { remains }) };
  const isDone = isDeepStrictEqual(entry.erased, erased);
  return { by: last.hash, wipes: isDone ? wipes : [...wipes, { hash: entry.hash, ...erased }] };
}

function wordless(entry: Entry, offered: unknown): unknown {
  const patch = WHOLE_VERBS.includes(entry.verb) ? undefined : (offered ?? patchOf(entry));
  return patch === undefined ? undefined : (blanked({ ...entry, patch }) ?? patch);
}

/** One that came without its patch did, and is to be accounted for. */
function mayHoldWords(erasure: Entry): boolean {
  return erasure.patch === null || patchOfErasure(erasure)?.remains !== undefined;
}

/** Erasures that take nothing here still account for those of them that came without a patch. */
function accountsAmong(erasures: Entry[]): Wipe[] {
  const last = erasures.at(-1);
  const gaps = erasures.filter((each) => each !== last && each.patch === null && !each.erased);
  return last ? gaps.map(({ hash }) => ({ hash, by: last.hash })) : [];
}
