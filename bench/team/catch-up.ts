import { monitorEventLoopDelay } from 'node:perf_hooks';
import type { PostgresServer } from '../../test/support/postgres/server';
import { repeat, type Figure } from '../report';
import { writeHistory } from '../timeline/history';
import { Member, newProject } from './member';

const RECORDS = Number(process.env.QUIPU_BENCH_RECORDS ?? 100_000);
const RECORDS_PER_SECOND = 5000;

interface CatchUp {
  ms: number;
  /** Of all this process's threads, in microseconds for each record. */
  cpu: number;
  /** How many views told of its progress. */
  steps: number;
  longestStall: number;
}

/** The history is whole turns, each with a tool call and an edit. */
export async function* measureCatchUp(
  server: PostgresServer,
  runs: number,
): AsyncGenerator<Figure> {
  const { url } = await server.newDatabase();
  const project = newProject();
  await writeHistory(project.options.folder, project.options.home, RECORDS);
  const founder = await Member.open('Founder', url, project);
  try {
    const start = performance.now();
    await founder.sync();
    yield { name: `Sharing a ledger of ${RECORDS} records`, samples: [performance.now() - start] };
  } finally {
    await founder.close();
  }

  const results = await repeat(runs, () => catchUp(url));
  const of = (field: keyof CatchUp): number[] => results.map((result) => result[field]);
  const limit = (RECORDS / RECORDS_PER_SECOND) * 1000;
  yield { name: 'A new member catches up on it', samples: of('ms'), limit };
  yield {
    name: '  Records a second',
    samples: of('ms').map((ms) => (RECORDS / ms) * 1000),
    unit: '',
  };
  yield { name: '  Processor time for each record', samples: of('cpu'), unit: 'µs' };
  yield { name: '  Views that showed its progress', samples: of('steps'), unit: '' };
  yield { name: '  Longest stall of the room’s thread', samples: of('longestStall') };
}

/** From before the worker starts until every record is checked and on disk. */
async function catchUp(url: string): Promise<CatchUp> {
  const member = await Member.open('Newcomer', url);
  try {
    const steps = new Set<number>();
    member.room.watchRoom(({ sharing }) => {
      if (sharing?.state === 'catchingUp') {
        steps.add(sharing.received);
      }
    });
    const stalls = monitorEventLoopDelay();
    stalls.enable();
    const before = process.cpuUsage();
    const start = performance.now();
    await member.sync();
    const ms = performance.now() - start;
    const { user, system } = process.cpuUsage(before);
    stalls.disable();
    const count = await member.ledger.store.count();
    if (count < RECORDS) {
      throw new Error(`Only ${count} records have arrived.`);
    }
    if (steps.size === 0) {
      throw new Error('No view showed the progress of the catch-up.');
    }
    return { ms, cpu: (user + system) / count, steps: steps.size, longestStall: stalls.max / 1e6 };
  } finally {
    await member.close();
  }
}
