import path from 'node:path';
import type { RoomClient } from '../../room/client';
import { loadRoom } from '../../room/remote/load-room';
import { isResident } from '../../room/remote/party';
import { SettingsFile } from '../../room/settings-file';
import { readUserSetting } from '../libraries/user-setting';
import type { RoomSite } from './folder-room';
import type { FolderSettings } from './folder-settings';

/** `isHeld` says that a window or `quipu serve` has the room open, so that its agents can run. */
export type Visit<Value> = (client: RoomClient, room: { isHeld: boolean }) => Promise<Value>;

/** Runs a task in the room of a folder that is not in this window's workspace. */
export async function visitRoom<Value>(
  site: RoomSite,
  folder: string,
  task: Visit<Value>,
): Promise<Value> {
  const { joinRoom } = await loadRoom();
  const room = await joinRoom({ ...site, ...settingsAt(folder), folder }, 'visitor');
  try {
    return await task(room, { isHeld: isResident(room.holder) });
  } finally {
    await room.close();
  }
}

/** VS Code would answer with this workspace's settings, so the folder's own file is read. */
function settingsAt(folder: string): FolderSettings {
  const file = path.join(folder, '.vscode', 'settings.json');
  return {
    setting: readUserSetting,
    repositorySettings(key) {
      const value = SettingsFile.read(file, { mayBeAbsent: true }).get(key);
      return value === undefined ? [] : [value];
    },
  };
}
