// For a process that does not hold the room. Nothing here takes the lease or creates a file.
import { existsSync } from 'node:fs';
import path from 'node:path';
import { readHistory } from '../../ledger/files/read-history';
import { Identity } from '../../ledger/identity';
import { readAll } from '../../ledger/reader';
import type { Store } from '../../ledger/store';
import type { RoomOptions } from '../client';
import { Checkouts } from '../files/checkouts';
import { findRoomFolder, ledgerFolder, roomStorage } from '../home';
import { Permissions } from '../permissions/permissions';
import { withholdingSecrets } from '../secrets';
import { workplaceOf } from '../team/lookup';
import { checkoutOf } from '../team/worktree';
import { explainLine, type LineQuestion } from './explain-line';
import type { LineAnswer } from './views';

export async function explainLineWithoutRoom(
  store: Store,
  options: RoomOptions,
  question: LineQuestion,
): Promise<LineAnswer> {
  const { folder, log } = options;
  const env = withholdingSecrets(options)();
  const hasLedger = existsSync(ledgerFolder(options.home, folder));
  const home = hasLedger ? (await Identity.load(options.home)).home : undefined;
  const folders = await readAgentFolders(store, folder, home);
  // A remembered rule only ever allows.
  const permissions = new Permissions(options, {
    remembered: () => [],
    workplaceOf: () => ({ folder, bounds: [] }),
  });
  const isDenied = (file: string): Promise<boolean> =>
    Promise.resolve(permissions.hides(file, () => folders));
  const scratch = path.join(roomStorage(options.home, folder), 'scratch');
  const checkouts = new Checkouts({ folder, scratch, env, log, isDenied }, () => folders);
  try {
    const historyOf = (name: string): ReturnType<typeof readHistory> =>
      readHistory(store, name, home);
    return await explainLine({ store, home, checkouts, historyOf, owner: 'The owner' }, question);
  } finally {
    await checkouts.close();
  }
}

/** The folders of the rooms that may know a file: the nearest, and that of its main worktree. */
export async function roomsAround(
  home: string,
  file: string,
  env: NodeJS.ProcessEnv,
): Promise<string[]> {
  const folder = nearestExisting(path.dirname(file));
  const checkout = await checkoutOf(folder, env).catch(() => undefined);
  const twins = checkout?.isWorktree
    ? [path.join(path.dirname(checkout.repository), path.relative(checkout.top, folder))]
    : [];
  return [folder, ...twins]
    .map((start) => findRoomFolder(home, nearestExisting(start)))
    .filter((room) => existsSync(ledgerFolder(home, room)));
}

/** Also those of agents that are gone, whose edits are still in the ledger. */
async function readAgentFolders(store: Store, room: string, home?: string): Promise<string[]> {
  const folders = (await readAll(store, { verbs: ['agent.identity'], home }))
    .filter((record) => record.verb === 'agent.identity')
    .map(({ patch }) => workplaceOf(room, patch).folder);
  return [...new Set(folders)].filter((folder) => existsSync(folder));
}

function nearestExisting(folder: string): string {
  const parent = path.dirname(folder);
  return existsSync(folder) || parent === folder ? folder : nearestExisting(parent);
}
