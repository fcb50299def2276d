import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { attempt } from '../../src/common/attempt';
import { openSqliteStore } from '../../src/ledger/sqlite/sqlite-store';
import { verify } from '../../src/ledger/verify';
import type { Site } from './room';
import { DIST } from './sandbox';

export const SECRET = 'sk-live-Zq81mVx7Lw2PbT0rYc5NdKe9';

/** The files under a folder in which any twelve characters of the text are, plainly or in base64. */
export function filesHolding(folder: string, text = SECRET): string[] {
  const pieces = Array.from({ length: text.length - 11 }, (_, at) => text.slice(at, at + 12));
  const spellings = [...pieces, ...pieces.map((piece) => btoa(piece))];
  return readdirSync(folder, { recursive: true, encoding: 'utf8' }).filter((name) => {
    const bytes = attempt(() => readFileSync(path.join(folder, name)));
    return spellings.some((spelling) => bytes?.includes(spelling));
  });
}

/** What `quipu verify` would find. */
export async function faultsOf({ ledgerFolder: directory, log }: Site): Promise<string[]> {
  const store = await openSqliteStore({ directory, dist: DIST, readOnly: true, log });
  try {
    return (await verify(store)).faults;
  } finally {
    await store.close();
  }
}
