import { statSync } from 'node:fs';
import { Identity } from '../../src/ledger/identity';
import { Ledger } from '../../src/ledger/ledger';
import { ROOM_CHANNEL, type Hash } from '../../src/ledger/record';
import { openSqliteStore } from '../../src/ledger/sqlite/sqlite-store';
import { QUIPU } from '../../src/room/authors';
import { exportToFile } from '../../src/room/data/export-file';
import { readLedgerFacts, readStoredLedger } from '../../src/room/data/stored-ledger';
import { ledgerFolder } from '../../src/room/home';
import { openRoom } from '../../src/room/open-room';
import { Project } from '../project';
import type { Figure } from '../report';

const RECORDS = 100_000;
const RECORDS_PER_WRITE = 1000;
const MB = 1e6;

export async function* measureTransfer(runs: number): AsyncGenerator<Figure> {
  const source = newProject();
  const file = source.file('export.jsonl');
  try {
    await fill(source);
    const { bytes } = await readLedgerFacts(source.options);
    yield { name: `A ledger of ${RECORDS} records`, samples: [bytes / MB], unit: 'MB' };

    const job = { signal: new AbortController().signal, onProgress: () => undefined };
    const exports: number[] = [];
    const imports: Awaited<ReturnType<typeof importOnce>>[] = [];
    for (let run = 0; run < runs; run++) {
      const start = performance.now();
      await readStoredLedger(source.options, (store) => exportToFile(store, file, job));
      exports.push(performance.now() - start);
      imports.push(await importOnce(file));
    }
    yield { name: 'Its export', samples: [statSync(file).size / MB], unit: 'MB' };
    yield { name: 'Exporting it', samples: exports };
    yield { name: 'Importing it into an empty room', samples: imports.map(({ ms }) => ms) };
    const samples = imports.map(({ heap }) => heap / MB);
    yield { name: 'Heap that the import holds, beside the database', samples, unit: 'MB' };
  } finally {
    source.remove();
  }
}

function newProject(): Project {
  const project = new Project();
  project.write('README.md', '');
  return project;
}

/** One chain of records, each with about a sentence of text. */
async function fill({ options }: Project): Promise<void> {
  const directory = ledgerFolder(options.home, options.folder);
  const store = await openSqliteStore({ ...options, directory });
  const ledger = new Ledger(store, await Identity.load(options.home));
  let causes: Hash[] = [];
  for (let n = 1; n <= RECORDS; n++) {
    const { hash } = ledger.append({
      author: QUIPU,
      channel: ROOM_CHANNEL,
      artifact: `status:${n}`,
      verb: 'status.set',
      patch: { status: `Step ${n}: ${'some words '.repeat(18)}` },
      causes,
    });
    causes = [hash];
    if (n % RECORDS_PER_WRITE === 0) {
      await ledger.flush();
    }
  }
  await ledger.close();
}

/** The heap is largest when the last line has been checked. */
async function importOnce(file: string): Promise<{ ms: number; heap: number }> {
  const project = newProject();
  const room = await openRoom(project.options);
  try {
    const before = liveHeap();
    let peak: number | undefined;
    room.watchNews((news) => {
      if (news.type === 'importing' && news.stage === 'checking' && news.percent >= 99) {
        peak ??= liveHeap();
      }
    });
    const start = performance.now();
    await room.run({ type: 'importLedger', id: 'bench', file });
    return { ms: performance.now() - start, heap: (peak ?? NaN) - before };
  } finally {
    await room.close();
    project.remove();
  }
}

function liveHeap(): number {
  globalThis.gc?.();
  return process.memoryUsage().heapUsed;
}
