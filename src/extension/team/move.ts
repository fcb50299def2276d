import { realpathSync } from 'node:fs';
import path from 'node:path';
import * as vscode from 'vscode';
import { messageOf } from '../../common/errors';
import { inertText } from '../notification-text';
import { pickText } from '../pick-text';
import { locateAgent, type LocatedAgent } from '../rooms/agents';
import type { Rooms } from '../rooms/rooms';
import { isShell } from './party';
import { selectAgent } from './select';
import type { TeamServices } from './services';

/** The agent leaves its room only once the other has it, so a failure on the way loses nothing. */
export async function moveToWorkspace(
  services: TeamServices,
  located: LocatedAgent,
): Promise<void> {
  const { rooms, lifecycle } = services;
  const { room, agent } = located;
  const destination = await chooseDestination(rooms, located);
  if (!destination) {
    return;
  }
  const { fsPath } = destination;
  if (realpathSync.native(fsPath) === realpathSync.native(room.folder.uri.fsPath)) {
    throw new Error(`${agent.name} is in ${fsPath} already.`);
  }
  const source = await room.open();
  const isInWindow = rooms.get(destination.toString()) !== undefined;

  const arrival = await rooms.visit(fsPath, async (client, { isHeld }) => {
    await lifecycle.deactivate(located);
    const luggage = await source.run({ type: 'packAgent', agent: agent.id });
    const { agent: id } = await client
      .run({ type: 'unpackAgent', luggage })
      .catch(failWith(`${agent.name} cannot move, and stays here, stopped.`));
    await lifecycle
      .remove(located, fsPath)
      .catch(failWith(`${agent.name} is in ${fsPath} now, but also still here.`));
    if (isHeld && !isInWindow && !isShell(located)) {
      await client.run({ type: 'startAgent', agent: id });
    }
    return { room: destination.toString(), agent: id };
  });

  const moved = locateAgent(rooms, arrival);
  if (moved) {
    await selectAgent(services, moved);
  } else {
    void offerToFollow(agent.name, destination);
  }
}

async function chooseDestination(
  rooms: Rooms,
  { room, agent }: LocatedAgent,
): Promise<vscode.Uri | undefined> {
  const title = `Move ${agent.name} to Workspace`;
  const items: (vscode.QuickPickItem & { uri?: vscode.Uri })[] = rooms.all
    .filter((each) => each !== room)
    .map(({ folder: { name, uri } }) => ({
      label: `$(root-folder) ${pickText(name)}`,
      description: pickText(uri.fsPath),
      uri,
    }));
  const picked = await vscode.window.showQuickPick(
    [...items, { label: '$(folder-opened) Another Folder...' }],
    {
      title,
      placeHolder:
        'Its present conversation goes with it, but no images or watches. A turn in progress is stopped.',
    },
  );
  if (!picked || picked.uri) {
    return picked?.uri;
  }
  const chosen = await vscode.window.showOpenDialog({
    title,
    openLabel: 'Move Here',
    defaultUri: vscode.Uri.joinPath(room.folder.uri, '..'),
    canSelectFiles: false,
    canSelectFolders: true,
  });
  const [folder] = chosen ?? [];
  if (folder && folder.scheme !== 'file') {
    throw new Error('An agent can only move to a folder on the machine where it runs.');
  }
  // The dialog may leave a slash at the end, which the folder of a window does not have.
  return folder && vscode.Uri.file(path.resolve(folder.fsPath));
}

async function offerToFollow(name: string, folder: vscode.Uri): Promise<void> {
  const text = inertText(`${name} has moved to ${folder.fsPath}.`);
  if (await vscode.window.showInformationMessage(text, 'Open Folder')) {
    await vscode.commands.executeCommand('vscode.openFolder', folder, { forceNewWindow: true });
  }
}

function failWith(outcome: string): (error: unknown) => never {
  return (error) => {
    throw new Error(`${outcome} ${messageOf(error)}`, { cause: error });
  };
}
