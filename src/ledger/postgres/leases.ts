import { sha256 } from '../hash';
import type { Connection } from './connection';

/** `held` is by another, for `remainingMs` more unless that one renews it. */
export type Claim = { state: 'taken' | 'done' } | { state: 'held'; remainingMs: number };

const UNTIL = `clock_timestamp() + $4 * interval '1 millisecond'`;
const OURS = 'room = $1 AND name = $2 AND holder = $3';

const TAKE = `INSERT INTO quipu.leases AS lease (room, name, holder, until)
  VALUES ($1, $2, $3, ${UNTIL})
  ON CONFLICT (room, name) DO UPDATE SET holder = excluded.holder, until = excluded.until
  WHERE NOT lease.done AND (lease.holder = excluded.holder OR lease.until <= clock_timestamp())
  RETURNING 1`;

const STATE = `SELECT done,
    (extract(epoch FROM until) - extract(epoch FROM clock_timestamp()))::float8 * 1000 AS ms
  FROM quipu.leases WHERE room = $1 AND name = $2`;

/**
 * Named jobs that one holder at a time may do. They run out by the database's clock, so machines
 * need not agree on the time, and they outlast a connection.
 */
export class Leases {
  constructor(
    private readonly connection: Connection,
    private readonly room: string,
  ) {}

  /** Its holder may take it again, so an attempt whose answer was lost can be repeated. */
  async take(name: string, holder: string, durationMs: number): Promise<Claim> {
    if (await this.#changes(TAKE, name, holder, durationMs)) {
      return { state: 'taken' };
    }
    const [lease] = await this.connection.rows<{ done: boolean; ms: number }>({
      text: STATE,
      values: [this.room, keyOf(name)],
    });
    return lease?.done
      ? { state: 'done' }
      : { state: 'held', remainingMs: Math.max(0, Math.ceil(lease?.ms ?? 0)) };
  }

  /** False if it was released or finished, or if another has taken it since it ran out. */
  renew(name: string, holder: string, durationMs: number): Promise<boolean> {
    const text = `UPDATE quipu.leases SET until = ${UNTIL} WHERE ${OURS} AND NOT done RETURNING 1`;
    return this.#changes(text, name, holder, durationMs);
  }

  /** Lets another take it at once. */
  async release(name: string, holder: string): Promise<void> {
    await this.#changes(`DELETE FROM quipu.leases WHERE ${OURS} AND NOT done`, name, holder);
  }

  /** Nobody can take it ever again. False if it is no longer this holder's. */
  finish(name: string, holder: string): Promise<boolean> {
    const text = `UPDATE quipu.leases SET done = true WHERE ${OURS} RETURNING 1`;
    return this.#changes(text, name, holder);
  }

  async #changes(text: string, name: string, ...rest: unknown[]): Promise<boolean> {
    const values = [this.room, keyOf(name), ...rest];
    return (await this.connection.rows({ text, values })).length > 0;
  }
}

/** A name may be of any length, and may hold words that an erasure would not find here. */
function keyOf(name: string): string {
  return sha256(name);
}
