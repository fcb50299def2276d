import type { Ledger } from '../../ledger/ledger';
import { understand, type Entry, type Interaction } from '../../ledger/record';
import type { Verb } from '../../ledger/verbs';

const MOST_MARKDOWN_RECORDS = 200;

export const BULLETIN_VERBS: Verb[] = ['status.set', 'markdown.displayed'];

/** By artifact, the latest records of the bulletin, oldest first. */
export type Postings = Record<string, Interaction[]>;

/** It reads only what is not `known`, or has changed by the `arrivals` since. */
export async function readPostings(
  { store, home }: Ledger,
  agents: string[],
  known: Postings | undefined,
  arrivals: Entry[],
): Promise<Postings> {
  const changed = new Set(arrivals.map(({ target }) => target.artifact));
  async function read(artifact: string, limit: number): Promise<[string, Interaction[]]> {
    const records = changed.has(artifact) ? undefined : known?.[artifact];
    if (records) {
      return [artifact, records];
    }
    const query = { artifacts: [artifact], verbs: BULLETIN_VERBS, home, limit, newestFirst: true };
    const page = await store.query(query);
    return [artifact, page.toReversed().flatMap((each) => understand(each) ?? [])];
  }

  const reads = agents.flatMap((id) => [
    read(`status:${id}`, 1),
    read(`markdown:${id}`, MOST_MARKDOWN_RECORDS),
  ]);
  return Object.fromEntries(await Promise.all(reads));
}
