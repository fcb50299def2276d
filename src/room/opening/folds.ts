import type { SettledErasures } from '../../ledger/erasures';
import { notesOf } from '../../ledger/knowledge/fold';
import { compare } from '../../ledger/folds/order';
import type { Ledger } from '../../ledger/ledger';
import type { Entry } from '../../ledger/record';
import { NoteSources, SOURCE_VERBS, type FoldedNotes } from '../knowledge/sources';
import { readIdentities } from '../story/cast';
import { BULLETIN_VERBS, readPostings, type Postings } from '../team/postings';
import { readSettledErasures } from './settled-erasures';
import { lacksPatch, readStandings, STANDING_VERBS, type ListedStanding } from './standings';
import { OPENING_VERBS, readUnclosed, type Unclosed } from './unclosed';

/** All that an opening room needs from the whole length of its ledger. Plain data. */
export interface Folds {
  standings: ListedStanding[];
  unclosed: Unclosed;
  postings: Postings;
  /** Absent if they can change without a record of theirs, as they do with a shared room's roster. */
  notes?: FoldedNotes;
  /** What the cast is made of. Absent in a shared room too. */
  identities?: Entry[];
  /** Absent in a shared room too, and while one is due. */
  erasures?: SettledErasures;
}

/** A record with any other verb changes nothing in `Folds`, but that an erasure voids them. */
export const FOLDED_VERBS = [
  ...new Set([...STANDING_VERBS, ...OPENING_VERBS, ...BULLETIN_VERBS, ...SOURCE_VERBS]),
];

/** From the whole ledger, or from what was `known` and the `arrivals` since. The result is the same. */
export async function readFolds(
  ledger: Ledger,
  known?: Folds,
  arrivals: Entry[] = [],
): Promise<Folds> {
  const [standings, unclosed, notes, identities, erasures] = await Promise.all([
    readStandings(ledger, known?.standings, arrivals),
    readUnclosed(ledger, known?.unclosed, arrivals),
    readNotes(ledger, known?.notes, arrivals),
    readCast(ledger, known?.identities, arrivals),
    readSettledErasures(ledger, known?.erasures),
  ]);
  const agents = standings.flatMap(({ agent }) => agent?.identity.id ?? []);
  const postings = await readPostings(ledger, agents, known?.postings, arrivals);
  return { standings, unclosed, postings, notes, identities, erasures };
}

async function readNotes(
  { store, members, home }: Ledger,
  known: FoldedNotes | undefined,
  arrivals: Entry[],
): Promise<FoldedNotes | undefined> {
  if (members.membership) {
    return undefined;
  }
  const sources = known ? new NoteSources(store, known.entries) : await NoteSources.read(store);
  if (known && !(await sources.add(arrivals))) {
    return known;
  }
  const { entries } = sources;
  return entries.some(lacksPatch) ? undefined : { entries, notes: notesOf(entries, home) };
}

async function readCast(
  { store, members }: Ledger,
  known: Entry[] | undefined,
  arrivals: Entry[],
): Promise<Entry[] | undefined> {
  if (members.membership) {
    return undefined;
  }
  const added = arrivals.filter(({ verb }) => verb === 'agent.identity');
  const entries = known ? [...known, ...added] : await readIdentities(store);
  const distinct = [...new Map(entries.map((entry) => [entry.hash, entry])).values()];
  return distinct.some(lacksPatch) ? undefined : distinct.sort(compare);
}
