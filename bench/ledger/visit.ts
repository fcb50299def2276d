// usage: visit.ts ORDER. Opens a room as a user would, and prints a `Visit` as JSON.
import { writeSync } from 'node:fs';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { runMain } from '../../scripts/support/run';
import { deferred } from '../../src/common/deferred';
import type { Position } from '../../src/ledger/folds/order';
import type { RoomClient } from '../../src/room/client';
import { openRoom } from '../../src/room/open-room';

const RESULTS = 50;
/** As many as Search Conversations asks for first. */
const FIRST_HITS = 8;

export interface Order {
  folder: string;
  home: string;
  dist: string;
  /** The value of `quipu.agentServers`. */
  servers?: unknown;
  /** The conversation to show, if the room has any. */
  scope?: string;
  /** The records to explain. */
  hashes?: string[];
  /** The texts to search for. */
  texts?: string[];
  /** A turn to take at the end. After a last step "wait", the process is killed in the midst of it. */
  steps?: string[];
}

export interface Visit {
  openMs: number;
  whyMs: number[];
  /** The marks that the details of a record get after its chain, such as "superseded". */
  fatesMs: number[];
  conversationSearchMs: number[];
  timelineSearchMs: number[];
  /** Resident memory after all that, with the ledger's worker. */
  mb: number;
  turnMs?: number;
}

runMain(async () => {
  const order = JSON.parse(process.argv[2] ?? '') as Order;
  const { scope, hashes = [], texts = [], steps } = order;

  const start = performance.now();
  const room = await open(order);
  const visit: Visit = {
    openMs: performance.now() - start,
    whyMs: await timeEach(hashes, (hash) =>
      room.run({ type: 'whyRecord', hash, withoutFates: true }),
    ),
    fatesMs: await timeEach(hashes, (hash) => room.run({ type: 'timelineFates', hashes: [hash] })),
    conversationSearchMs: await timeEach(texts, (text) =>
      room.run({ type: 'search', text, limit: FIRST_HITS }),
    ),
    timelineSearchMs: await timeEach(texts, (text) => searchTimeline(room, text)),
    turnMs:
      scope !== undefined && steps ? await time(() => takeTurn(room, scope, steps)) : undefined,
    mb: residentMb(),
  };
  writeSync(process.stdout.fd, JSON.stringify(visit));
  if (steps?.at(-1) === 'wait') {
    process.kill(process.pid, 'SIGKILL');
  }
  await room.close();
});

async function open({ folder, home, dist, servers, scope }: Order): Promise<RoomClient> {
  const ignore = (): undefined => undefined;
  const room = await openRoom({
    ...{ folder, home, dist },
    log: { info: ignore, trace: ignore, warn: console.error },
    env: { PATH: process.env.PATH, SystemRoot: process.env.SystemRoot },
    setting: (key) => (key === 'quipu.agentServers' ? servers : undefined),
    repositorySettings: () => [],
  });
  room.watchRoom(ignore);
  if (scope !== undefined) {
    await room.watchTranscript(scope, ignore);
  }
  return room;
}

/** Pages on as the timeline does, until it has something to show or has seen all. */
async function searchTimeline(room: RoomClient, text: string, from?: Position): Promise<void> {
  const request = { direction: 'older', from, filter: { text }, limit: RESULTS } as const;
  const { items, hasMore, examined } = await room.run({ type: 'timelinePage', ...request });
  if (items.length === 0 && hasMore) {
    await searchTimeline(room, text, examined?.first);
  }
}

/** Until the turn ends, or its agent has said that it waits. */
async function takeTurn(room: RoomClient, scope: string, steps: string[]): Promise<void> {
  const done = deferred<undefined>();
  room.watchNews((news) => {
    if (news.type === 'finished') {
      done.resolve(undefined);
    } else if (news.type === 'failed') {
      done.reject(new Error(news.detail));
    }
  });
  if (steps.at(-1) === 'wait') {
    await room.watchTranscript(scope, (changes) => {
      if (changes.some((change) => change.type === 'row' && change.row.kind === 'reply')) {
        done.resolve(undefined);
      }
    });
  }
  await room.run({ type: 'send', scope, text: steps.join('\n') });
  await done.promise;
}

async function timeEach<Item>(
  items: Item[],
  work: (item: Item) => Promise<unknown>,
): Promise<number[]> {
  const times: number[] = [];
  for (const item of items) {
    times.push(await time(() => work(item)));
  }
  return times;
}

async function time(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/**
 * Call it last. With a flag of V8's set, Node has no use for the compiled code of its own modules,
 * and a worker takes twice as long to start.
 */
function residentMb(): number {
  setFlagsFromString('--expose-gc');
  (runInNewContext('gc') as () => void)();
  return process.memoryUsage.rss() / 2 ** 20;
}
