import { mkdirSync, watch } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { deferred } from '../../src/common/deferred';
import type { Entry } from '../../src/ledger/record';
import { entry, seededRandom } from './support/entries';
import { Site } from './support/site';
import { buildWriter, Writer } from './support/writer';

const SEED = Number(process.env.KILL_SEED ?? 1);
const KILLS = Number(process.env.KILLS ?? 24);

const RECORDS_PER_VOLUME = 60;

/** Each kill comes a random while after a file with one of these endings is touched. */
const TARGETS = [
  { file: 'journal', maxDelayMs: 60 },
  { file: 'ledger.sqlite.draft', maxDelayMs: 4 },
  { file: 'journal', maxDelayMs: 5 },
  { file: 'spare.sqlite.draft', maxDelayMs: 4 },
  { file: 'spare.sqlite', maxDelayMs: 0 },
  { file: 'journal.draft', maxDelayMs: 0 },
  { folder: 'volumes', file: '.sqlite.draft', maxDelayMs: 4 },
  { folder: 'volumes', file: '.spare', maxDelayMs: 10 },
];

test(
  `no acknowledged record is lost in ${KILLS} kills (seed ${SEED})`,
  { timeout: KILLS * 20_000 },
  async () => {
    const site = new Site();
    await site.fill([]);
    mkdirSync(site.file('volumes'));
    const script = buildWriter();
    const moments = seededRandom(SEED);
    const nextBatch = batches(seededRandom(SEED + 1));
    const acknowledged: Entry[] = [];

    for (let kill = 0; kill < KILLS; kill++) {
      const {
        folder = '.',
        file,
        maxDelayMs,
      } = TARGETS[kill % TARGETS.length] as (typeof TARGETS)[number];
      const writer = new Writer(script);
      const killed = killAfterTouch(writer, site.file(folder), file, moments() * maxDelayMs);
      const doubtful = await writeUntilKilled(writer, site, nextBatch, acknowledged);
      await killed;

      const reader = await site.read();
      const survivors = await reader.get(doubtful.map(({ hash }) => hash));
      expect([0, doubtful.length], 'a batch is all or nothing').toContain(survivors.length);
      acknowledged.push(...doubtful.slice(0, survivors.length));
      const expected = acknowledged.map((each, index) => ({ ...each, seq: index + 1 }));
      expect(await reader.query({ limit: expected.length + 1 })).toEqual(expected);
      expect(await reader.check()).toEqual([]);
      await reader.close();
    }
    expect(acknowledged.length).toBeGreaterThan(KILLS);
  },
);

/** Opens, appends and closes, over and over. Answers with the batch that the kill interrupted. */
async function writeUntilKilled(
  writer: Writer,
  site: Site,
  nextBatch: () => Entry[],
  acknowledged: Entry[],
): Promise<Entry[]> {
  while (succeeded(await writer.open(site, RECORDS_PER_VOLUME))) {
    for (let count = 0; count < 15; count++) {
      const entries = nextBatch();
      if (!succeeded(await writer.order({ type: 'append', entries }))) {
        return entries;
      }
      acknowledged.push(...entries);
    }
    succeeded(await writer.order({ type: 'close' }));
  }
  return [];
}

function succeeded({ error }: { error?: string }): boolean {
  expect([undefined, 'killed']).toContain(error);
  return error === undefined;
}

async function killAfterTouch(
  writer: Writer,
  folder: string,
  file: string,
  delayMs: number,
): Promise<void> {
  const touched = deferred<undefined>();
  const watcher = watch(folder, (_, name) => name?.endsWith(file) && touched.resolve(undefined));
  await touched.promise;
  watcher.close();
  if (delayMs >= 1) {
    await sleep(delayMs);
  }
  await writer.kill();
}

/** Batches of one to four entries, some with a patch that is stored apart. */
function batches(random: () => number): () => Entry[] {
  let number = 0;
  const next = (): Entry => {
    const size = random() < 0.1 ? 20_000 : 500;
    number++;
    return entry(number, { patch: { text: String(number).padEnd(size) } });
  };
  return () => Array.from({ length: 1 + Math.floor(random() * 4) }, next);
}
