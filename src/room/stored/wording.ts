import { existsSync } from 'node:fs';
import path from 'node:path';
import { counted } from '../../common/counted';
import { readEntries } from '../../ledger/reader';
import { openSqliteStore } from '../../ledger/sqlite/sqlite-store';
import { sizeOf, type LedgerSite } from '../data/stored-ledger';
import { describeSize } from '../data/wording';
import { roomStorage } from '../home';
import type { StoredRoom } from './list';

type Site = Omit<LedgerSite, 'folder'>;

export const STATE_WORDS: Record<StoredRoom['state'], string> = {
  current: '',
  gone: 'folder is gone',
  aside: 'set aside',
  unknown: 'folder unknown until it is opened',
};

export function nameRoom({ name, folder, state }: StoredRoom): string {
  return folder === undefined || state === 'aside' ? `the room ${name}` : `the room of ${folder}`;
}

/** What the owner agrees to, as paragraphs. */
export async function aboutDeleting(site: Site, room: StoredRoom): Promise<string[]> {
  return [
    `${await aboutContents(site, room)} All of it goes: agents, conversations, notes, remembered ` +
      'rules, and the histories of files, with every undo and every draft that has lost.',
    ...(isShared(room) ? ['The shared database and the other members keep what they have.'] : []),
    'The project’s files stay as they are, as do exports and the agents’ own session files.',
  ];
}

/** The same. */
export async function aboutAdopting(
  site: Site,
  room: StoredRoom,
  folder: string,
): Promise<string[]> {
  const paragraphs = [
    `${await aboutContents(site, room)} Its agents, remembered rules and consents will then hold ` +
      'in this folder, so agree only if it is the same project.',
    room.state === 'current' && `${room.folder} is still there, and will be left without a room.`,
    existsSync(roomStorage(site.home, folder)) &&
      'The room that this folder has now is set aside. You can go back to it, or delete it.',
    isShared(room) && 'If it is shared, the editor will need the database’s URL again.',
  ];
  return paragraphs.filter((each) => each !== false);
}

/** A damaged room must be deletable too. */
async function aboutContents(site: Site, { storage }: StoredRoom): Promise<string> {
  const size = describeSize(await sizeOf(storage));
  const counts = await countIn(site, storage).catch(() => 'a ledger that cannot be read');
  return `It has ${counts}, and takes ${size}.`;
}

async function countIn({ dist, log }: Site, storage: string): Promise<string> {
  const directory = path.join(storage, 'ledger');
  const store = await openSqliteStore({ directory, dist, readOnly: true, log });
  try {
    const conversations = await readEntries(store, { verbs: ['scope.opened'] });
    const records = counted(await store.count(), 'record');
    return `${counted(conversations.length, 'conversation')} in ${records}`;
  } finally {
    await store.close();
  }
}

function isShared({ storage }: StoredRoom): boolean {
  return existsSync(path.join(storage, 'sharing'));
}
