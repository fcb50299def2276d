import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';

/** Words that minifying leaves alone: of each library, and of the code that starts its worker. */
const SIGNS = {
  SQLite: ['sqlite3_open', 'ledger-worker.js'],
  Discord: ['GUILD_CREATE', 'discord-worker.js'],
};

/** Which of the heavy libraries show in the files of `dist` that this thread has loaded. */
export function loadedLibraries(dist: string): string[] {
  const files = readdirSync(dist, { recursive: true, encoding: 'utf8' })
    .filter((name) => name.endsWith('.js'))
    .map((name) => path.join(dist, name));
  const loaded = files.filter((file) => require.resolve(file) in require.cache);
  assert.ok(loaded.length > 0, `Nothing in ${dist} is loaded.`);
  for (const sign of Object.values(SIGNS).flat()) {
    assert.ok(anyHolds(files, sign), `No bundle holds "${sign}", so its absence proves nothing.`);
  }
  return Object.entries(SIGNS)
    .filter(([, signs]) => signs.some((sign) => anyHolds(loaded, sign)))
    .map(([library]) => library);
}

function anyHolds(files: string[], text: string): boolean {
  return files.some((file) => readFileSync(file).includes(text));
}
