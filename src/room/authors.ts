import type { Author } from '../ledger/ledger';
import type { Hash } from '../ledger/record';

export const OWNER: Author = { name: 'owner', role: 'owner' };

/** Quipu's own bookkeeping has no authority, so it takes the lowest role. */
export const QUIPU: Author = { name: 'quipu', role: 'agent' };

/** Who does something, and for what cause. */
export interface Deed {
  author: Author;
  causes: Hash[];
}

export const BY_OWNER: Deed = { author: OWNER, causes: [] };
export const BY_QUIPU: Deed = { author: QUIPU, causes: [] };

export function agentAuthor(id: string): Author {
  return { name: id, role: 'agent' };
}
