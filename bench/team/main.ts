// usage: main.ts [--runs N] [--profile] [latency|catch-up|writers...]
// QUIPU_BENCH_RECORDS makes the catch-up smaller, for tuning.
import { runMain } from '../../scripts/support/run';
import { PostgresServer } from '../../test/support/postgres/server';
import { measureAll } from '../in-process';
import { describeMachine, readOptions } from '../options';
import { measureCatchUp } from './catch-up';
import { measureLatency } from './latency';
import { measureWriters } from './writers';

runMain(async () => {
  const server = new PostgresServer({ fsync: true });
  const options = readOptions(
    {
      latency: (runs: number) => measureLatency(server, runs),
      'catch-up': (runs: number) => measureCatchUp(server, runs),
      writers: () => measureWriters(server),
    },
    3,
  );

  console.log(`\nMedians on ${describeMachine()}, which PostgreSQL shares, with fsync on\n`);
  try {
    await server.start();
    await measureAll(options);
  } finally {
    await server.dispose();
  }
});
