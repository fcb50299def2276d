// usage: visit.ts ORDER. Opens a room as a user would, and prints a `Visit` as JSON.
import { runMain } from '../../scripts/support/run';
import { openRoom } from '../../src/room/open-room';

export interface Order {
  folder: string;
  home: string;
  dist: string;
  /** The conversation to show, if the room has any. */
  scope: string | undefined;
  /** The records to explain. */
  hashes: string[];
}

export interface Visit {
  openMs: number;
  whyMs: number[];
  searchMs: number;
  /** Resident memory after all that, with the ledger's worker. */
  mb: number;
}

runMain(async () => {
  const { scope, hashes, ...site } = JSON.parse(process.argv[2] ?? '') as Order;
  const ignore = (): undefined => undefined;
  const log = { info: ignore, trace: ignore, warn: console.error };

  const start = performance.now();
  const room = await openRoom({
    ...site,
    log,
    env: {},
    setting: ignore,
    repositorySettings: () => [],
  });
  room.watchRoom(ignore);
  if (scope !== undefined) {
    await room.watchTranscript(scope, ignore);
  }
  const openMs = performance.now() - start;

  const filter = { text: 'module7.ts' };
  const searchMs = await timed(() =>
    room.run({ type: 'timelinePage', direction: 'older', filter, limit: 50 }),
  );
  const whyMs: number[] = [];
  for (const hash of hashes) {
    whyMs.push(await timed(() => room.run({ type: 'whyRecord', hash })));
  }
  globalThis.gc?.();
  const visit: Visit = { openMs, whyMs, searchMs, mb: process.memoryUsage.rss() / 2 ** 20 };
  await room.close();
  console.log(JSON.stringify(visit));
});

async function timed(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}
