import { isDeepStrictEqual } from 'node:util';
import * as vscode from 'vscode';
import type { RoomOptions } from '../../room/client';
import { readUserSetting } from '../libraries/user-setting';

export type FolderSettings = Pick<RoomOptions, 'setting' | 'repositorySettings'>;

/** A folder's settings, with the user's kept apart from the repository's, which `get` would merge. */
export function folderSettings(folder: vscode.Uri): FolderSettings {
  const configuration = (): vscode.WorkspaceConfiguration =>
    vscode.workspace.getConfiguration(undefined, folder);
  return {
    setting(key) {
      // Choosing among agents grants nothing, so a repository may.
      return key === 'quipu.defaultAgentType' ? configuration().get(key) : readUserSetting(key);
    },

    repositorySettings(key) {
      const { workspaceValue, workspaceFolderValue } = configuration().inspect(key) ?? {};
      // In a window on one folder, VS Code reports the same file as both.
      const values = isDeepStrictEqual(workspaceValue, workspaceFolderValue)
        ? [workspaceValue]
        : [workspaceValue, workspaceFolderValue];
      return values.filter((value) => value !== undefined);
    },
  };
}
