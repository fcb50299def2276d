import { existsSync } from 'node:fs';
import * as vscode from 'vscode';
import type { LedgerSite } from '../../room/data/stored-ledger';
import { roomStorage } from '../../room/home';
import { describeParty } from '../../room/remote/party';
import type { StoredRoom } from '../../room/stored/list';
import { adoptRoom, deleteRoom } from '../../room/stored/manage';
import { aboutAdopting, aboutDeleting, nameRoom } from '../../room/stored/wording';
import { confirm } from '../confirm';
import { inertText } from '../notification-text';
import type { FolderRoom } from '../rooms/folder-room';
import type { Rooms } from '../rooms/rooms';
import { whileBusy } from '../while-busy';

const STOPS = 'The agents that run in this window’s room are stopped first.';

/** What can be done with a whole room. Each action says what it will do, and asks. */
export class StoredRooms {
  constructor(
    private readonly rooms: Rooms,
    private readonly site: Omit<LedgerSite, 'folder'>,
  ) {}

  /** The folder of this window that goes by the room. */
  userOf({ storage }: StoredRoom): FolderRoom | undefined {
    return this.rooms.all.find(
      ({ folder: { uri } }) =>
        existsSync(uri.fsPath) && roomStorage(this.site.home, uri.fsPath) === storage,
    );
  }

  async adopt(stored: StoredRoom, target: FolderRoom): Promise<void> {
    const { site } = this;
    const { name, uri } = target.folder;
    const open = [target, this.userOf(stored) ?? []].flat();
    const about = await whileBusy('Reading the room', () =>
      aboutAdopting(site, stored, uri.fsPath),
    );
    if (
      await confirm(`Use ${nameRoom(stored)} for “${name}”?`, 'Use Room', ...about, ...stops(open))
    ) {
      await this.#withClosed(open, () => adoptRoom(site.home, stored, uri.fsPath));
      void vscode.window.showInformationMessage(inertText(`“${name}” has the room now.`));
    }
  }

  async delete(stored: StoredRoom): Promise<void> {
    const { site } = this;
    const open = [this.userOf(stored) ?? []].flat();
    const about = await whileBusy('Reading the room', () => aboutDeleting(site, stored));
    if (await confirm(`Delete ${nameRoom(stored)} for good?`, 'Delete', ...about, ...stops(open))) {
      await this.#withClosed(open, () => deleteRoom(site.home, stored));
      void vscode.window.showInformationMessage(inertText(`Deleted ${nameRoom(stored)}.`));
    }
  }

  async #withClosed(open: FolderRoom[], task: () => Promise<unknown>): Promise<void> {
    await Promise.all(open.map(refuseIfUsedElsewhere));
    const [room, ...others] = open;
    await (room ? this.rooms.withClosed(room, () => this.#withClosed(others, task)) : task());
  }
}

function stops(rooms: FolderRoom[]): string[] {
  const agents = rooms.flatMap(({ view }) => view?.agents ?? []);
  return agents.some(({ presence }) => presence !== 'stopped') ? [STOPS] : [];
}

/** Another process would take the room over as soon as this window let go of it. */
async function refuseIfUsedElsewhere(room: FolderRoom): Promise<void> {
  const client = room.status.state === 'open' ? await room.open() : undefined;
  const other = client && (client.isHolder ? client.clients[0] : client.holder);
  if (other) {
    throw new Error(
      `The room of ${room.folder.name} is also open in ${describeParty(other)}. Close that, then try again.`,
    );
  }
}
