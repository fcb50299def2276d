import { abridged } from '../../common/abridged';
import { printable } from '../../common/text';
import { pathOfArtifact } from '../../ledger/files/patches';
import { homeOf } from '../../ledger/folds/actor';
import { compare } from '../../ledger/folds/order';
import { rowsOf } from '../../ledger/folds/transcript';
import { canonicalJson } from '../../ledger/hash';
import { readAll } from '../../ledger/reader';
import { claimOf, understand, type Entry, type Interaction } from '../../ledger/record';
import { startOfChain } from '../../ledger/why';
import type { Fates } from './fates';
import { scopeOf, Teller, type TimelineSource } from './teller';
import type { RecordAnswer, ToldRecord } from './views';
import { cutShort } from './words';

export interface AnswerSource extends TimelineSource {
  fates: Fates | undefined;
  hasConversation: (scope: string) => boolean;
  /** Whether the rules deny reading a file, by its name in the ledger. */
  isDenied: (path: string) => Promise<boolean>;
}

const MOST_STEPS = 100;
const MOST_FILES = 8;
const LONGEST_TEXT = 50_000;
const WITHHELD = '(not shown, because the rules deny reading this file)';

/** All that there is to say of one record, whatever its kind. */
export async function explainRecord(source: AnswerSource, hash: string): Promise<RecordAnswer> {
  const { entries, missing } = await startOfChain(source.store, hash, MOST_STEPS + 1);
  const entry = entries.find((each) => each.hash === hash);
  if (!entry) {
    throw new Error(`The ledger of ${source.folder} has no record ${hash}.`);
  }
  const steps = entries.filter((each) => each !== entry).slice(0, MOST_STEPS);
  const teller = await Teller.load(source);
  await teller.narrator.readAhead([entry, ...steps]);
  const tell = async (each: Entry): Promise<ToldRecord> => {
    const told = await teller.tell(each);
    return { ...told, marks: [...((await source.fates?.of(each)) ?? []), ...told.marks] };
  };

  const record = understand(entry);
  const told = await tell(entry);
  const files = await teller.filesOf(entry, claimOf(entry));
  // The paths of another home are about another disk.
  const isOwn = homeOf(entry.actor) === source.home && !entry.imported;
  const path = pathOfArtifact(entry.target.artifact);
  const holdsLines = entry.verb === 'workspace.edit' || entry.verb === 'inbox.noted';
  const isWithheld = holdsLines && (await source.isDenied(files[0] ?? path));
  return {
    record: {
      ...told,
      deed: abridged(told.deed, LONGEST_TEXT),
      quote: abridged(told.quote, LONGEST_TEXT),
    },
    raw: rawOf(isWithheld ? { ...entry, patch: WITHHELD, erased: undefined } : entry),
    chain: (await Promise.all(steps.map(tell))).map((step) => cutShort(step)),
    hasOlder: entries.length > MOST_STEPS + 1,
    missing,
    row: entry.unverified ? undefined : await rowOf(source, entry, record),
    files: isOwn ? files.slice(0, MOST_FILES) : [],
    edit:
      isOwn && record?.verb === 'workspace.edit' && !isWithheld ? { path, edit: hash } : undefined,
  };
}

/** Without `seq` and with the patch's keys sorted, since both differ from one store to the next. */
function rawOf(entry: Entry): string {
  const patch: unknown = JSON.parse(canonicalJson(entry.patch));
  const json = JSON.stringify({ ...entry, patch, seq: undefined }, undefined, 2);
  return printable(abridged(json, LONGEST_TEXT));
}

/** An edit shows in the row of its call. A turn has two rows, its message and its ending. */
async function rowOf(
  { store, hasConversation }: AnswerSource,
  entry: Entry,
  record: Interaction | undefined,
): Promise<RecordAnswer['row']> {
  const scope = scopeOf(entry, record);
  const artifact = record?.verb === 'workspace.edit' ? record.patch.call : entry.target.artifact;
  if (artifact === undefined || !hasConversation(scope)) {
    return undefined;
  }
  const rows = rowsOf(await readAll(store, { artifacts: [artifact] }));
  const row = rows.findLast(({ position }) => compare(position, entry) <= 0) ?? rows[0];
  return row && { scope, id: row.id, position: row.position };
}
