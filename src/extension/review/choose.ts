import * as vscode from 'vscode';
import { counted } from '../../common/counted';
import { separator } from '../choices';
import { describeAge } from '../history/age';
import { pickText } from '../pick-text';
import { agentsIn } from '../rooms/agents';
import type { FolderRoom } from '../rooms/folder-room';
import type { Rooms } from '../rooms/rooms';
import { isShell } from '../team/party';
import type { ReviewAddress } from './review';

type Item = vscode.QuickPickItem & { address?: ReviewAddress };

/** Asks for one of the latest turns that have changed files, or for an agent. */
export async function chooseReview(rooms: Rooms): Promise<ReviewAddress | undefined> {
  await rooms.opened();
  const open = rooms.all.filter(({ view }) => view);
  const where = (room: FolderRoom): string => (open.length > 1 ? ` · ${room.folder.name}` : '');

  async function turnsIn(room: FolderRoom): Promise<(Item & { time: number })[]> {
    const { turns } = await (await room.open()).run({ type: 'listChangedTurns' });
    return turns.map(({ turn, author, prompt, time, fileCount }) => ({
      label: pickText(`${author}: ${prompt}`),
      detail: pickText(`${counted(fileCount, 'file')} · ${describeAge(time)}${where(room)}`),
      address: { room: room.id, subject: { turn } },
      time,
    }));
  }

  const turns = (await Promise.all(open.map(turnsIn))).flat().sort((a, b) => b.time - a.time);
  if (turns.length === 0) {
    void vscode.window.showInformationMessage('No agent has changed a file here yet.');
    return undefined;
  }
  const agents = agentsIn(open)
    .filter((located) => !isShell(located))
    .map(({ room, agent }): Item => ({
      label: pickText(agent.name),
      description: pickText(`all its changes${where(room)}`),
      address: { room: room.id, subject: { agent: agent.id } },
    }));
  const items: Item[] = [separator('Agents'), ...agents, separator('Turns'), ...turns];
  return (await vscode.window.showQuickPick(items, { placeHolder: 'Whose changes?' }))?.address;
}
