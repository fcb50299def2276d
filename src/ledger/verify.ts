import { homeOf } from './folds/actor';
import { hashContent, hashPatch, sortCauses } from './hash';
import { fingerprint, hasValidSignature } from './identity';
import { scan } from './reader';
import type { Entry, Hash } from './record';
import type { Store } from './store';

export interface Verdict {
  records: number;
  /** Sentences. The ledger is sound when there are none. */
  faults: string[];
}

const PAGE_SIZE = 500;

/** Checks the storage, then every record and every link, holding one page at a time. */
export async function verify(store: Store): Promise<Verdict> {
  const verdict: Verdict = { records: 0, faults: await store.check() };
  for await (const page of pages(store)) {
    const times = await timesOfCauses(store, page);
    for (const entry of page) {
      const faults = [...ownFaults(entry), ...linkFaults(entry, times)];
      verdict.faults.push(...faults.map((fault) => `Record ${entry.hash} ${fault}.`));
    }
    verdict.records += page.length;
  }
  return verdict;
}

export function* ownFaults(entry: Entry, { mayLackPatch = false } = {}): Generator<string> {
  if (hashContent(entry) !== entry.hash) {
    yield 'does not match its hash';
  }
  if (hashPatch(entry.patch) !== entry.patch_hash && !(mayLackPatch && entry.patch === null)) {
    yield entry.patch === null ? 'has lost its patch' : 'has a patch that does not match its hash';
  }
  if (!hasValidSignature(entry)) {
    yield 'has a signature that is not valid';
  }
  if (homeOf(entry.actor) !== fingerprint(entry.key)) {
    yield `names the actor ${entry.actor}, but is signed by the key of another home`;
  }
}

function* linkFaults(entry: Entry, times: Map<Hash, number>): Generator<string> {
  for (const cause of entry.caused_by) {
    const time = times.get(cause);
    if (time === undefined) {
      yield `is caused by ${cause}, which is not in the ledger`;
    } else if (time >= entry.time) {
      yield `is not later than its cause ${cause}`;
    }
  }
}

async function timesOfCauses(store: Store, page: Entry[]): Promise<Map<Hash, number>> {
  const times = new Map(page.map((entry) => [entry.hash, entry.time]));
  const causes = sortCauses(page.flatMap((entry) => entry.caused_by));
  for (const { hash, time } of await store.get(causes.filter((cause) => !times.has(cause)))) {
    times.set(hash, time);
  }
  return times;
}

async function* pages(store: Store): AsyncGenerator<Entry[]> {
  let page: Entry[] = [];
  for await (const entry of scan(store)) {
    if (page.push(entry) === PAGE_SIZE) {
      yield page;
      page = [];
    }
  }
  yield page;
}
