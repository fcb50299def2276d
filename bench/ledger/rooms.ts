import { execFile } from 'node:child_process';
import { randomInt } from 'node:crypto';
import { mkdirSync } from 'node:fs';
import path from 'node:path';
import { promisify } from 'node:util';
import { readStoredLedger } from '../../src/room/data/stored-ledger';
import { Project } from '../project';
import { median, repeat, type Figure } from '../report';
import { writeHistory } from '../timeline/history';
import type { Order, Visit } from './visit';

const OPEN_MS = 300;
const GROWTH = 1.5;
const MEMORY_MB = 150;
const WHY_MS = 50;
const SEARCH_MS = 300;
const WHYS_PER_VISIT = 20;

/** Measures rooms of several sizes, each against the one with a tenth of its records. */
export class Rooms {
  readonly #openingMs = new Map<number, number>();
  #emptyMb: number | undefined;

  async *measure(size: number, runs: number): AsyncGenerator<Figure> {
    const emptyMb = (this.#emptyMb ??= median((await visits(0, runs)).map(({ mb }) => mb)));
    const all = await visits(size, runs);
    const name = `${size.toLocaleString('en')} records`;

    const openings = all.map(({ openMs }) => openMs);
    this.#openingMs.set(size, median(openings));
    const smaller = size > 100_000 ? this.#openingMs.get(size / 10) : undefined;
    const limit = Math.min(OPEN_MS, GROWTH * (smaller ?? Infinity));
    yield { name: `${name}: open, and show the latest conversation`, samples: openings, limit };

    const memory = all.map(({ mb }) => mb - emptyMb);
    yield {
      name: `${name}: memory above an empty room`,
      samples: memory,
      unit: 'MB',
      limit: MEMORY_MB,
    };
    yield { name: `${name}: why`, samples: all.flatMap(({ whyMs }) => whyMs), limit: WHY_MS };
    const searches = all.map(({ searchMs }) => searchMs);
    yield { name: `${name}: first search results`, samples: searches, limit: SEARCH_MS };
  }
}

async function visits(size: number, runs: number): Promise<Visit[]> {
  const project = new Project();
  const { folder, home, dist } = project.options;
  try {
    mkdirSync(folder);
    await writeHistory(folder, home, size);
    return await repeat(runs, async () =>
      visit({ folder, home, dist, ...(await choose(project)) }),
    );
  } finally {
    project.remove();
  }
}

/** The latest conversation, and records from all over the ledger. */
function choose(project: Project): Promise<Pick<Order, 'scope' | 'hashes'>> {
  return readStoredLedger(project.options, async (store) => {
    const count = await store.count();
    const [opened] = await store.query({ verbs: ['scope.opened'], newestFirst: true, limit: 1 });
    const chosen = await repeat(WHYS_PER_VISIT, () =>
      store.query({ arrivedAfter: randomInt(count), limit: 1 }),
    );
    return { scope: opened?.channel, hashes: chosen.flat().map(({ hash }) => hash) };
  });
}

/** In a new process, so that no code is warm and the memory is the room's alone. */
async function visit(order: Order): Promise<Visit> {
  const args = [...process.execArgv, path.join(__dirname, 'visit.ts'), JSON.stringify(order)];
  const { stdout } = await promisify(execFile)(process.execPath, args);
  return JSON.parse(stdout) as Visit;
}
