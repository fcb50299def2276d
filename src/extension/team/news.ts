import * as vscode from 'vscode';
import type { Disposable } from '../../common/emitter';
import { inertText } from '../notification-text';
import { locateAgent, type AgentAddress } from '../rooms/agents';
import type { FolderRoom } from '../rooms/folder-room';
import { showError } from '../show-error';
import { previewUnasked } from './markdown';
import type { TeamServices } from './services';

/** Shows what an agent puts on show, and tells of a message that the loop guard holds. */
export function followTeamNews({ rooms, extension }: TeamServices): Disposable {
  async function tellOfPause(room: FolderRoom, from: string, to: string): Promise<void> {
    const nameOf = (agent: string): string =>
      locateAgent(rooms, { room: room.id, agent })?.agent.name ?? agent;
    const text = `A message from ${nameOf(from)} to ${nameOf(to)} is held: agents have been prompting each other without you.`;
    const choice = await vscode.window.showWarningMessage(inertText(text), 'Continue', 'Show');
    const recipient: AgentAddress = { room: room.id, agent: to };
    if (choice) {
      const command = choice === 'Continue' ? 'quipu.continueDelivery' : 'quipu.revealAgent';
      await vscode.commands.executeCommand(command, recipient);
    }
  }

  return rooms.onNews(({ room, news }) => {
    if (news.type === 'paused') {
      tellOfPause(room, news.from, news.to).catch(showError);
    } else if (news.type === 'markdown') {
      previewUnasked(news.path, extension).catch(showError);
    }
  });
}
