import { scan } from '../../ledger/reader';
import { understand } from '../../ledger/record';
import type { WholeRoom } from '../whole-room';

/**
 * The conversation that each session belongs to, by the session's id. One that a conversation has
 * left behind, as by a rewind, still counts. Those of other homes mean nothing here.
 */
export async function sessionOwners(room: WholeRoom): Promise<Map<string, string>> {
  const { store, home } = room.ledger;
  const owners = new Map<string, string>();
  await room.ledger.flush();
  for await (const entry of scan(store, { home, verbs: ['scope.opened', 'session.started'] })) {
    const record = understand(entry);
    const holder = record?.verb === 'scope.opened' ? record.patch.origin : record?.patch;
    if (holder && 'sessionId' in holder && holder.sessionId !== undefined) {
      owners.set(holder.sessionId, entry.channel);
    }
  }
  // A session is recorded only with its first turn.
  for (const { session, scope } of room.conversations.live) {
    if (session) {
      owners.set(session.sessionId, scope);
    }
  }
  return owners;
}
