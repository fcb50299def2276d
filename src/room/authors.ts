import type { Author } from '../ledger/ledger';

export const OWNER: Author = { name: 'owner', role: 'owner' };

/** Quipu's own bookkeeping has no authority, so it takes the lowest role. */
export const QUIPU: Author = { name: 'quipu', role: 'agent' };

export function agentAuthor(id: string): Author {
  return { name: id, role: 'agent' };
}
