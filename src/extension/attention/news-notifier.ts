import * as vscode from 'vscode';
import type { Disposable } from '../../common/emitter';
import type { News } from '../../room/views';
import type { Panels } from '../panel/panels';
import { locate, nameAgent, titleOf, type Located } from '../rooms/conversations';
import type { Rooms } from '../rooms/rooms';
import { showError } from '../show-error';
import { newsText } from './news-text';

/** Tells the owner when an agent that they cannot see finishes or fails. */
export function notifyOfEndings(rooms: Rooms, panels: Panels): Disposable {
  async function notify(news: News, located: Located): Promise<void> {
    const agent = nameAgent(rooms, located);
    const title = titleOf(located.conversation);
    let choice: string | undefined;
    if (news.type === 'failed') {
      const text = newsText(agent, 'failed', title, news.detail);
      choice = await vscode.window.showErrorMessage(text, 'Show');
    } else if (news.type === 'finished' && isFinishWanted(located)) {
      const text = newsText(agent, 'finished', title);
      choice = await vscode.window.showInformationMessage(text, 'Show');
    }
    if (choice) {
      await panels.show(located.address);
    }
  }

  return rooms.onNews(({ room, news }) => {
    const located = 'scope' in news && locate(rooms, { room: room.id, scope: news.scope });
    if (located && !isRunUnderWay(located) && !panels.isInSight(located.address)) {
      notify(news, located).catch(showError);
    }
  });
}

/** The rig tells of its runs itself. Once one has ended, the owner may go on in it as in any chat. */
function isRunUnderWay({ room: { view }, agent, address }: Located): boolean {
  const hasEnded = view?.rig?.active?.runs.some(({ scope }) => scope === address.scope);
  return Boolean(view?.knots.includes(agent)) && !hasEnded;
}

/** With messages in its queue, the agent is not done yet. */
function isFinishWanted({ conversation }: Located): boolean {
  const setting = vscode.workspace.getConfiguration('quipu').get('finishNotifications');
  return setting !== false && conversation.queue.length === 0;
}
