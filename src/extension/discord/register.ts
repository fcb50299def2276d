import * as vscode from 'vscode';
import { messageOf } from '../../common/errors';
import type { Log } from '../../common/log';
import { DISCORD_SETTING } from '../../room/discord/tokens';
import { onDidChangeSetting, readUserSetting } from '../libraries/user-setting';
import { register } from '../register-command';
import { pickRoom } from '../rooms/choose-room';
import type { Rooms } from '../rooms/rooms';
import { showError } from '../show-error';
import type { FolderSetup } from './folder-setup';
import { decorateMirroredRows } from './mirroring';
import { showStatusItem } from './status-item';
import type { Tokens } from './tokens';

type Action = (setup: FolderSetup) => Promise<void>;

// Loaded on first use, for the sake of a light activation.
const ACTIONS: Record<string, Action> = {
  connectDiscord: async (setup) => (await import('./connect')).connect(setup),
  disconnectDiscord: async (setup) => (await import('./disconnect')).disconnect(setup),
  admitDiscordGuest: async (setup) => (await import('./guests')).admitGuest(setup),
  removeDiscordGuest: async (setup) => (await import('./guests')).removeGuest(setup),
  showDiscordStatus: async (setup) => (await import('./status-menu')).showStatus(setup),
};

export function registerDiscord(rooms: Rooms, tokens: Tokens, log: Log): vscode.Disposable {
  async function perform(name: string, action: Action): Promise<void> {
    if (rooms.all.length === 0) {
      throw new Error('Open a folder first: each folder is connected to Discord on its own.');
    }
    await rooms.opened();
    const bridged = rooms.all.filter(({ view }) => view?.discord);
    const among = name === 'connectDiscord' || bridged.length === 0 ? rooms.all : bridged;
    const room = await pickRoom(among, 'Discord for which folder?');
    if (room) {
      const { FolderSetup } = await import('./folder-setup');
      await action(new FolderSetup(room, tokens));
    }
  }

  /**
   * A bot has to listen in a listed folder even if Quipu has not been used there. Opening loads its
   * bridge. Any other waits until it is used: to look at a folder must not open it to the guests.
   */
  async function openBridged(): Promise<void> {
    const setting = readUserSetting(DISCORD_SETTING);
    if (setting === undefined) {
      return;
    }
    const { isListed } = await import('../../discord/settings');
    for (const room of rooms.all.filter((each) => each.status.state === 'closed')) {
      if (isListed(setting, room.folder.uri.fsPath)) {
        void room.tryOpen();
      }
    }
  }

  function follow(): void {
    for (const room of rooms.all.filter(({ status }) =>
      ['opening', 'open'].includes(status.state),
    )) {
      room
        .open()
        .then((client) => client.run({ type: 'loadDiscord' }))
        .catch((error: unknown) => {
          log.warn(`Cannot load Discord for ${room.folder.name}: ${messageOf(error)}`);
        });
    }
    openBridged().catch(showError);
  }

  openBridged().catch(showError);
  return vscode.Disposable.from(
    ...Object.entries(ACTIONS).map(([name, action]) =>
      register(`quipu.${name}`, () => perform(name, action)),
    ),
    onDidChangeSetting(DISCORD_SETTING, follow),
    tokens.onDidChange(follow),
    vscode.workspace.onDidChangeWorkspaceFolders(() => openBridged().catch(showError)),
    rooms.onNews(({ news }) => {
      if (news.type === 'discord') {
        log.info(`Discord, ${news.note.bot}: ${news.note.text}`);
      }
    }),
    showStatusItem(rooms),
    decorateMirroredRows(),
  );
}
