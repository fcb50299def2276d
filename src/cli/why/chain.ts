import type { Hash } from '../../ledger/record';
import type { Store } from '../../ledger/store';
import { why } from '../../ledger/why';
import { dateOf, layOut, shortHash, timeOf } from '../../room/story/layout';
import { Narrator } from '../../room/story/narrator';
import { Fates, withMarks } from '../../room/timeline/fates';
import type { Invocation } from '../command';

/** Prints the records and all that led to them, and then throws if some of that is missing. */
export async function printChain(
  { output, folder }: Invocation,
  store: Store,
  hashes: Hash[],
): Promise<void> {
  const { entries, missing } = await why(store, ...hashes);
  const narrator = await Narrator.load(store, folder);
  const fates = new Fates(store);
  for (const entry of entries) {
    const causes = entry.caused_by.map(shortHash).join(' ');
    const columns = [shortHash(entry.hash), `${dateOf(entry)} ${timeOf(entry)}`, entry.verb];
    output.line([...columns, ...(causes ? [`← ${causes}`] : [])].join('  '));
    const text = withMarks(await narrator.tell(entry), [
      ...(await fates.of(entry)),
      ...narrator.marksOf(entry),
    ]);
    output.line(layOut(['', narrator.nameOf(entry)], text));
  }
  if (missing.length > 0) {
    throw new Error(`The chain is broken: the ledger lacks ${missing.join(', ')}.`);
  }
}
