import path from 'node:path';
import { cachedDataVersionTag } from 'node:v8';
import { expect, test } from 'vitest';
import { loadSqlite } from '../../src/ledger/sqlite/load-sqlite';
import { DIST } from '../support/sandbox';

test('loading SQLite leaves the flags of the process as they were', async () => {
  // The tag is a hash of V8's version and flags.
  const before = cachedDataVersionTag();
  await loadSqlite(path.join(DIST, 'sql-wasm.wasm'));
  expect(cachedDataVersionTag()).toBe(before);
});
