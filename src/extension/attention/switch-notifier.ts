import path from 'node:path';
import * as vscode from 'vscode';
import type { Disposable } from '../../common/emitter';
import { describeSwitch, type SwitchNews } from '../../room/files/switch-news';
import { inertText } from '../notification-text';
import type { Panels } from '../panel/panels';
import { locateAgent } from '../rooms/agents';
import type { Rooms } from '../rooms/rooms';
import { showError } from '../show-error';

const SHOW = 'Show Conversation';

/** Tells the owner of a branch switch, and offers an agent under which it happened a worktree. */
export function notifyOfSwitches(rooms: Rooms, panels: Panels): Disposable {
  async function notify(room: string, news: SwitchNews): Promise<void> {
    const { by, others, folder } = news;
    const text = inertText(describeSwitch(news, path.basename(folder)));
    // A knot's agent and a companion cannot be forked.
    const [forkable] = others
      .flatMap(({ id }) => locateAgent(rooms, { room, agent: id }) ?? [])
      .filter(({ agent }) => agent.companionOf === undefined);
    const fork = forkable ? [`Fork ${forkable.agent.name} into a Worktree...`] : [];
    const buttons = [...fork, ...(by ? [SHOW] : [])];
    const choice = await (others.length > 0
      ? vscode.window.showWarningMessage(text, ...buttons)
      : vscode.window.showInformationMessage(text, ...buttons));
    if (by && choice === SHOW) {
      await panels.show({ room, scope: by.scope });
    } else if (choice) {
      await vscode.commands.executeCommand('quipu.forkIntoWorktree', forkable);
    }
  }

  return rooms.onNews(({ room, news }) => {
    if (news.type === 'switched') {
      notify(room.id, news).catch(showError);
    }
  });
}
