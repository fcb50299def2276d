import { isDeepStrictEqual } from 'node:util';
import { counted } from '../common/counted';
import { blanked } from './erasing/words';
import { erasedBy, isByAuthor, isErasure, isErasureOf, patchOfErasure } from './erasure';
import { homeOf } from './folds/actor';
import { hashContent, hashPatch, sortCauses } from './hash';
import { fingerprint, hasValidSignature } from './identity';
import { spellOutReport, Tally } from './members/report';
import { membershipOf, scanWhole } from './members/trusted-store';
import type { LinkCheck } from './offers/outside';
import type { Entry, Hash } from './record';
import type { Store } from './store';

export interface Verdict {
  records: number;
  /** Sentences. The ledger is sound when there are none. */
  faults: string[];
  /** Sentences about what came from a shared room, which is no fault of this ledger's. */
  notes?: string[];
}

const PAGE_SIZE = 500;

/** What a synced record may lack, since anyone can write one and its causes may be on their way. */
const GAPS = {
  cause: 'named a cause that has not arrived yet',
  order: 'claimed a time that is not later than that of a cause',
  patch: 'came without content, and no erasure accounts for that yet',
};

type Gap = keyof typeof GAPS;

/** Checks the storage, then every record and every link, holding one page at a time. */
export async function verify(store: Store, isLinkedOut?: LinkCheck): Promise<Verdict> {
  const verdict: Verdict = { records: 0, faults: await store.check() };
  const tally = new Tally(isLinkedOut);
  const gaps = new Map<Gap, number>();
  for await (const page of pages(store)) {
    const named = await namedBy(store, page);
    for (const entry of page) {
      const mayLackPatch = entry.synced === true || erasureOf(entry, named) !== undefined;
      const faults = [
        ...ownFaults(entry, { mayLackPatch }),
        ...erasureFaults(entry, named),
        ...(entry.synced ? [] : linkFaults(entry, named)),
      ];
      tally.add(entry);
      gapsIn(entry, named).forEach((gap) => gaps.set(gap, (gaps.get(gap) ?? 0) + 1));
      verdict.faults.push(...faults.map((fault) => `Record ${entry.hash} ${fault}.`));
    }
    verdict.records += page.length;
  }
  const report = tally.report((await membershipOf(store))?.roster);
  const notes = [
    ...(report ? spellOutReport(report) : []),
    ...[...gaps].map(([gap, count]) => `${counted(count, 'synced record')} ${GAPS[gap]}.`),
  ];
  return notes.length > 0 ? { ...verdict, notes } : verdict;
}

export function* ownFaults(
  entry: Entry,
  { mayLackPatch = false, isSigned = hasValidSignature(entry) } = {},
): Generator<string> {
  if (hashContent(entry) !== entry.hash) {
    yield 'does not match its hash';
  }
  if (hashPatch(entry.patch) !== entry.patch_hash && !(mayLackPatch && entry.patch === null)) {
    yield entry.patch === null ? 'has lost its patch' : 'has a patch that does not match its hash';
  }
  if (!isSigned) {
    yield 'has a signature that is not valid';
  }
  if (homeOf(entry.actor) !== fingerprint(entry.key)) {
    yield `names the actor ${entry.actor}, but is signed by the key of another home`;
  }
}

/** The erasure on record that took the entry's patch, if one did. */
function erasureOf(entry: Entry, named: Map<Hash, Entry>): Entry | undefined {
  const erasure = entry.erased && named.get(entry.erased.by);
  return erasure && isErasureOf(erasure, entry) ? erasure : undefined;
}

function* erasureFaults(entry: Entry, named: Map<Hash, Entry>): Generator<string> {
  const erasure = erasureOf(entry, named);
  const remains = entry.erased?.remains;
  if (
    erasure &&
    remains !== undefined &&
    // A record that another home erased is left with its own structure and no words.
    !(entry.imported && blanked(entry) === undefined) &&
    !isDeepStrictEqual(remains, patchOfErasure(erasure)?.remains)
  ) {
    yield `has other remains than its erasure ${erasure.hash} gave it`;
  }
  const subject = isErasure(entry) && !entry.imported ? named.get(erasedBy(entry)) : undefined;
  if (subject && !subject.erased && isByAuthor(entry, subject)) {
    yield `erases ${subject.hash}, which will be done when the room is next opened`;
  }
}

function* linkFaults(entry: Entry, named: Map<Hash, Entry>): Generator<string> {
  for (const cause of entry.caused_by) {
    const { time, synced } = named.get(cause) ?? {};
    if (time === undefined) {
      yield `is caused by ${cause}, which is not in the ledger`;
    } else if (time >= entry.time && !synced) {
      // This home's clock does not follow a synced cause that is dated far ahead.
      yield `is not later than its cause ${cause}`;
    }
  }
}

function gapsIn(entry: Entry, named: Map<Hash, Entry>): Gap[] {
  const times = entry.caused_by.map((cause) => named.get(cause)?.time);
  const found: [Gap, boolean][] = [
    ['cause', times.includes(undefined)],
    ['order', times.some((time) => time !== undefined && time >= entry.time)],
    ['patch', entry.patch === null && !erasureOf(entry, named)],
  ];
  // Nothing reads an unverified record, which the report has counted.
  return entry.synced && !entry.unverified ? found.flatMap(([gap, is]) => (is ? gap : [])) : [];
}

/** The page with its causes and erasures. */
async function namedBy(store: Store, page: Entry[]): Promise<Map<Hash, Entry>> {
  const named = new Map(page.map((entry) => [entry.hash, entry]));
  const hashes = page.flatMap(({ caused_by, erased }) => caused_by.concat(erased?.by ?? []));
  for (const entry of await store.get(sortCauses(hashes).filter((hash) => !named.has(hash)))) {
    named.set(entry.hash, entry);
  }
  return named;
}

async function* pages(store: Store): AsyncGenerator<Entry[]> {
  let page: Entry[] = [];
  for await (const entry of scanWhole(store)) {
    if (page.push(entry) === PAGE_SIZE) {
      yield page;
      page = [];
    }
  }
  yield page;
}
