import { onTestFinished } from 'vitest';
import type { Cursor } from '../../src/ledger/postgres/cursor';
import type { FeedRow } from '../../src/ledger/postgres/feed';
import { PostgresStore, type PostgresStoreOptions } from '../../src/ledger/postgres/postgres-store';
import type { Entry } from '../../src/ledger/record';

/** A store that has connected, and is closed when the test ends. */
export async function openStore(
  { url }: { url: string },
  options: Partial<PostgresStoreOptions> = {},
): Promise<PostgresStore> {
  const store = new PostgresStore({ url, room: 'shop', ...options });
  onTestFinished(() => store.abort());
  await store.founding();
  return store;
}

/** Follows a feed with a cursor that goes through JSON, as one on disk does. */
export class Follower {
  resets = 0;
  #saved: string | undefined;

  async rows(store: PostgresStore, limit?: number): Promise<FeedRow[]> {
    const rows: FeedRow[] = [];
    for (;;) {
      const cursor = this.#saved === undefined ? undefined : (JSON.parse(this.#saved) as Cursor);
      const page = await store.feed.read(cursor, limit);
      this.#saved = JSON.stringify(page.cursor);
      this.resets += Number(page.wasReset);
      rows.push(...page.rows);
      if (page.remaining === 0) {
        return rows;
      }
    }
  }

  async times(store: PostgresStore, limit?: number): Promise<number[]> {
    return (await this.rows(store, limit)).map(({ entry }) => (entry as Entry).time);
  }
}

/** SQL that inserts an entry as a person at `psql` would. */
export function insertByHand(entry: Entry, room = 'shop'): { text: string; values: unknown[] } {
  const { hash, time, v, actor, role, channel, target, verb, effect, key, signature } = entry;
  return {
    text: `INSERT INTO quipu.records (room, hash, time, v, actor, role, channel, artifact, anchor,
      verb, effect, caused_by, key, signature, patch_hash, patch)
      VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15, $16)`,
    values: [
      ...[room, hash, time, v, actor, role, channel, target.artifact, target.anchor, verb, effect],
      ...[entry.caused_by.join(' '), key, signature, entry.patch_hash, JSON.stringify(entry.patch)],
    ],
  };
}
