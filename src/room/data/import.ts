import { counted } from '../../common/counted';
import { messageOf } from '../../common/errors';
import type { Ledger } from '../../ledger/ledger';
import { ROOM_CHANNEL, type Entry } from '../../ledger/record';
import type { Patch } from '../../ledger/verbs';
import { OWNER } from '../authors';
import { newId } from '../ids';
import { BadLine } from './bad-line';
import type { ImportOutcome, ImportProgress, ImportSource } from './commands';
import { Gaps } from './gaps';
import { BATCH, MOST_RECORDS } from './limits';
import { Links, timesIn } from './links';
import { parseLine } from './parse-line';
import { readLines } from './read-lines';
import { Spool } from './spool';

export interface ImportJob extends ImportSource {
  /** A private folder on the ledger's disk. */
  scratch: string;
  signal: AbortSignal;
  onProgress: (progress: ImportProgress) => void;
}

/**
 * Checks the whole file, and only then adds its new records, oldest first. So a bad file changes
 * nothing, and whatever ends an import leaves a part that has all its causes.
 */
export async function importFile(ledger: Ledger, job: ImportJob): Promise<ImportOutcome> {
  const outcome: ImportOutcome = { records: 0, added: 0, withoutContent: 0 };
  const spool = await Spool.open(job.scratch);
  try {
    outcome.records = await check(ledger, job, spool);
    await add(ledger, job, spool, outcome);
  } catch (error) {
    const { added } = outcome;
    // The first failure is the one to report, and each record says that it was imported.
    await recordImport(ledger, { name: job.name, added, isPartial: true }).catch(() => undefined);
    const state =
      added === 0
        ? 'Nothing was imported.'
        : `It had added ${counted(added, 'record')}. Import the file again for the rest.`;
    throw new Error(`${messageOf(error).replace(/\.?$/, '.')} ${state}`, { cause: error });
  } finally {
    await spool.close();
  }
  await recordImport(ledger, { name: job.name, added: outcome.added });
  return outcome;
}

/** Spools what the ledger lacks, and answers with the number of records in the file. */
async function check({ store, home }: Ledger, job: ImportJob, spool: Spool): Promise<number> {
  const links = new Links();
  const gaps = new Gaps();
  let batch: Entry[] = [];
  let length = 0;

  async function spoolBatch(): Promise<void> {
    const hashes = batch.map(({ hash }) => hash);
    const held = await timesIn(store, hashes);
    // An earlier envelope of a known record is news too: other lines may rest on its time.
    await spool.add(batch.filter(({ hash, time }) => time < (held.get(hash) ?? Infinity)));
    batch = [];
    length = 0;
  }

  for await (const line of readLines(job.file)) {
    job.signal.throwIfAborted();
    const entry = parseLine(line, home);
    gaps.add(line.number, entry);
    if (links.add(line.number, entry)) {
      batch.push(entry);
      length += line.text.length;
    }
    if (links.recordCount > MOST_RECORDS) {
      const limit = `the limit of ${MOST_RECORDS.toLocaleString('en')} records`;
      throw new BadLine(line.number, `is past ${limit}. Split the file, and import its parts`);
    }
    if (batch.length >= BATCH.records || length >= BATCH.bytes) {
      await spoolBatch();
      job.onProgress({ stage: 'checking', percent: Math.floor(100 * line.share) });
    }
  }
  await spoolBatch();
  await links.check(store, job.signal);
  if (!job.acceptsLost) {
    await gaps.check(store);
  }
  return links.recordCount;
}

/** Counts into `outcome` as it goes, so that a failure can say how far it came. */
async function add(
  ledger: Ledger,
  { signal, onProgress }: ImportJob,
  spool: Spool,
  outcome: ImportOutcome,
): Promise<void> {
  let done = 0;
  for await (const batch of spool.batches()) {
    signal.throwIfAborted();
    const added = await ledger.admit(batch);
    outcome.added += added.length;
    outcome.withoutContent += added.filter(({ patch }) => patch === null).length;
    done += batch.length;
    onProgress({ stage: 'adding', percent: Math.floor((100 * done) / spool.count) });
  }
}

async function recordImport(ledger: Ledger, patch: Patch<'ledger.imported'>): Promise<void> {
  if (patch.added > 0) {
    await ledger.commit({
      author: OWNER,
      channel: ROOM_CHANNEL,
      artifact: `import:${newId()}`,
      verb: 'ledger.imported',
      patch,
      causes: [],
    });
    // This ties each record that came without its patch to the erasure that accounts for it.
    await ledger.erasures.finish();
  }
}
