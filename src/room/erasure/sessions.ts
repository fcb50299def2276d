import { readdir, rm } from 'node:fs/promises';
import path from 'node:path';
import { cut, type Cuts } from '../../ledger/erasing/cuts';
import { ERASED } from '../../ledger/erasing/needles';
import { scan } from '../../ledger/reader';
import { understand, type Interaction } from '../../ledger/record';
import type { RoomParts } from '../parts';
import { scopesReached } from './reach';

export interface Outdated {
  /** The conversations whose agent has seen what is cut. */
  scopes: string[];
  /** The ACP sessions that they have run in. */
  sessions: string[];
}

/**
 * An agent's own session still knows what is erased here. So each conversation in which it was said
 * loses the ids of its sessions too, and goes on in a new one that is primed from what is left.
 */
export async function outdateSessions(room: RoomParts, cuts: Cuts): Promise<Outdated> {
  const { store, home } = room.ledger;
  const scopes = await scopesReached(room, cuts);
  const sessions: string[] = [];
  const verbs = ['scope.opened', 'session.started'];
  for (const channel of scopes) {
    for await (const entry of scan(store, { channel, home, verbs })) {
      const { sessionId, remains } = withoutSession(understand(entry));
      if (sessionId) {
        sessions.push(sessionId);
        cut(cuts, entry, remains);
      }
    }
  }
  return { scopes, sessions };
}

/** The demo agent is the one whose sessions are in the room's own storage. */
export async function removeDemoSessions({ site }: RoomParts, sessions: string[]): Promise<void> {
  const folder = path.join(site.scratch, 'demo');
  const names = await readdir(folder).catch(() => []);
  for (const name of names.filter((each) => sessions.some((id) => each.startsWith(`${id}.`)))) {
    await rm(path.join(folder, name), { force: true });
  }
}

function withoutSession(record: Interaction | undefined): {
  sessionId?: string;
  remains?: Interaction['patch'];
} {
  if (record?.verb === 'session.started') {
    const { sessionId, primed } = record.patch;
    const blank = primed && { primed: { ...primed, reason: '', text: ERASED } };
    return { sessionId, remains: { sessionId: '', ...blank } };
  }
  if (record?.verb === 'scope.opened' && record.patch.origin) {
    const { origin } = record.patch;
    if ('sessionId' in origin) {
      const { sessionId } = origin;
      return { sessionId, remains: { ...record.patch, origin: { ...origin, sessionId: '' } } };
    }
  }
  return {};
}
