import type { FileHistory } from '../../ledger/files/history';
import type { Store } from '../../ledger/store';
import type { Checkouts } from '../files/checkouts';

/** All that an answer is made from. A process that does not hold the room can provide it too. */
export interface Sources {
  store: Store;
  /** This home's fingerprint. Absent while there is no ledger. */
  home?: string;
  checkouts: Checkouts;
  /** By the file's name in the ledger. */
  historyOf: (path: string) => Promise<FileHistory>;
  /** What to call the owner at the start of a sentence. */
  owner: 'You' | 'The owner';
}
