// For a process that does not hold the room. Nothing here takes the lease or creates a file.
import { existsSync } from 'node:fs';
import { foldAll, groupByArtifact } from '../../ledger/folds/fold';
import { rememberedFold, RULE_VERBS, type RememberedRule } from '../../ledger/folds/permissions';
import { Identity } from '../../ledger/identity';
import { readAll } from '../../ledger/reader';
import { openSqliteStore } from '../../ledger/sqlite/sqlite-store';
import type { Explanation } from '../../policy/finding';
import type { RoomOptions } from '../client';
import { ledgerFolder } from '../home';
import { Permissions } from './permissions';

export async function explainWithoutRoom(text: string, options: RoomOptions): Promise<Explanation> {
  const remembered = await rememberedRules(options);
  return new Permissions(options, {
    remembered: () => remembered,
    workplaceOf: () => ({ folder: options.folder, bounds: [] }),
  }).explain(text);
}

/** Oldest first. */
export async function rememberedRules(options: RoomOptions): Promise<RememberedRule[]> {
  const { folder, dist, log } = options;
  const directory = ledgerFolder(options.home, folder);
  if (!existsSync(directory)) {
    return [];
  }
  const { home } = await Identity.load(options.home);
  const store = await openSqliteStore({ directory, dist, log, readOnly: true });
  try {
    const rules = groupByArtifact(await readAll(store, { home, verbs: RULE_VERBS }));
    return [...rules.values()].flatMap((records) => foldAll(rememberedFold, records) ?? []);
  } finally {
    await store.close();
  }
}
