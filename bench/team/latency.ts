import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { Client } from 'pg';
import { deferred } from '../../src/common/deferred';
import type { PostgresServer } from '../../test/support/postgres/server';
import { median, type Figure } from '../report';
import { atDistance } from './distance';
import { Member } from './member';

const SAMPLES_PER_RUN = 40;
const WARM_UP = 50;
/** So long that no view holds back its next batch, and that the last trip's work is all done. */
const PAUSE_MS = 40;
const TIMES_BARE = 3;
/** The round trip to a database in the same region. */
const NETWORK_MS = 10;

/** In microseconds, from the moment that the author's room is given the record. */
interface Trip {
  /** Until it is on the author's disk, and so exists. */
  saved: number;
  /** Until it is checked and on the peer's disk too. */
  stored: number;
  /** Until the peer's transcript has its row. */
  shown: number;
}

export async function* measureLatency(
  server: PostgresServer,
  runs: number,
): AsyncGenerator<Figure> {
  yield* compare('Loopback', (await server.newDatabase()).url, runs);

  const distance = await atDistance(server.port, NETWORK_MS);
  try {
    const url = new URL((await server.newDatabase()).url);
    url.port = String(distance.port);
    yield* compare(`${NETWORK_MS} ms away`, url.href, runs);
  } finally {
    distance.close();
  }
}

/** The two kinds of trip take turns, so that both meet the same load. */
async function* compare(place: string, url: string, runs: number): AsyncGenerator<Figure> {
  const ann = await Member.open('Ann', url);
  const bob = await Member.open('Bob', url);
  const bare = await openBare(url);
  try {
    await ann.sync();
    await ann.admit(bob);
    const { scope } = await ann.room.run({ type: 'newConversation', agentType: 'scripted' });
    await ann.sync();
    await bob.sync();
    const travel = await watch(ann, bob, scope);
    const bares: number[] = [];
    const trips: Trip[] = [];
    for (let sample = -WARM_UP; sample < runs * SAMPLES_PER_RUN; sample++) {
      await sleep(PAUSE_MS);
      const bareTime = await bare.travel();
      await sleep(PAUSE_MS);
      const trip = await travel(String(sample));
      if (sample >= 0) {
        bares.push(bareTime);
        trips.push(trip);
      }
    }
    yield* figuresOf(place, bares, trips);
  } finally {
    await Promise.all([ann.close(), bob.close(), bare.close()]);
  }
}

function figuresOf(place: string, bares: number[], trips: Trip[]): Figure[] {
  const unit = 'µs';
  const bare = median(bares);
  const judged = (name: string, samples: number[]): Figure => ({
    name: `${name}: ${(median(samples) / bare).toFixed(1)}× that`,
    samples,
    unit,
    limit: TIMES_BARE * bare,
  });
  const stored = trips.map((trip) => trip.stored - trip.saved);
  const shown = trips.map((trip) => trip.shown - trip.saved);
  const whole = trips.map((trip) => trip.shown);
  return [
    { name: `${place}: a bare INSERT, until a listener has its NOTIFY`, samples: bares, unit },
    { name: '  From the author’s disk to a peer’s disk, checked', samples: stored, unit },
    judged('  From the author’s disk to a peer’s transcript', shown),
    judged('  With the author’s own signing and saving', whole),
  ];
}

async function watch(
  author: Member,
  peer: Member,
  scope: string,
): Promise<(id: string) => Promise<Trip>> {
  let shown = deferred<number>();
  let saved = 0;
  let stored = 0;
  author.ledger.onDidAdd(() => (saved = microseconds()));
  peer.ledger.onDidReceive(() => (stored = microseconds()));
  await peer.room.watchTranscript(scope, () => shown.resolve(microseconds()));
  return async (id) => {
    shown = deferred();
    const start = microseconds();
    author.say(id, scope);
    const end = await shown.promise;
    return { saved: saved - start, stored: stored - start, shown: end - start };
  };
}

/** One prepared statement that commits a row of a record's size, and a second connection. */
async function openBare(
  url: string,
): Promise<{ travel(): Promise<number>; close(): Promise<unknown> }> {
  const [writer, listener] = [new Client(url), new Client(url)] as const;
  await Promise.all([writer.connect(), listener.connect()]);
  await writer.query('CREATE TABLE bare (seq bigserial PRIMARY KEY, body text NOT NULL)');
  await listener.query('LISTEN bare');
  const text = `WITH added AS (INSERT INTO bare (body) VALUES ($1) RETURNING seq)
    SELECT pg_notify('bare', seq::text) FROM added`;
  return {
    async travel() {
      const start = microseconds();
      const heard = once(listener, 'notification').then(microseconds);
      await writer.query({ name: 'bare', text, values: ['x'.repeat(700)] });
      return (await heard) - start;
    },
    close: () => Promise.all([writer.end(), listener.end()]),
  };
}

function microseconds(): number {
  return performance.now() * 1000;
}
