import type { FileHistory } from '../../ledger/files/history';
import { readAll } from '../../ledger/reader';
import type { Store } from '../../ledger/store';
import type { Checkouts } from '../files/checkouts';

/** All that an answer is made from. A process that does not hold the room can provide it too. */
export interface Sources {
  store: Store;
  checkouts: Checkouts;
  /** By the file's name in the ledger. */
  historyOf: (path: string) => Promise<FileHistory>;
  /** What to call the owner at the start of a sentence. */
  owner: 'You' | 'The owner';
}

/** The latest name of each agent that the room has ever had, by id. */
export async function readAgentNames(store: Store): Promise<Map<string, string>> {
  const records = await readAll(store, { verbs: ['agent.identity'] });
  return new Map(
    records.flatMap(({ verb, patch }) =>
      verb === 'agent.identity' ? [[patch.id, patch.name]] : [],
    ),
  );
}
