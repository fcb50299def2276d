import * as vscode from 'vscode';
import type { Panels } from '../panel/panels';
import { nameAgent, titleOf } from '../rooms/conversations';
import type { Rooms } from '../rooms/rooms';
import { showError } from '../show-error';
import { newsText } from './news-text';
import { showWaiting, waitingIn, type Waiting } from './waiting';

/** Tells of each open question once, as soon as its conversation is out of sight. */
export function notifyOfQuestions(rooms: Rooms, panels: Panels): vscode.Disposable {
  let notified = new Set<string>();

  function review(): void {
    const open = waitingIn(rooms).filter(({ kind }) => kind === 'question');
    notified = new Set(open.map(({ id }) => id).filter((id) => notified.has(id)));
    for (const question of open) {
      if (!notified.has(question.id) && !panels.isInSight(question.located.address)) {
        notified.add(question.id);
        notify(question).catch(showError);
      }
    }
  }

  async function notify(question: Waiting): Promise<void> {
    const { located } = question;
    const title = titleOf(located.conversation);
    const text = newsText(nameAgent(rooms, located), 'has a question', title, question.text);
    if (await vscode.window.showWarningMessage(text, 'Show')) {
      await showWaiting(panels, question);
    }
  }

  return vscode.Disposable.from(
    rooms.onDidChange(review),
    panels.onDidChange(review),
    vscode.window.onDidChangeWindowState(review),
  );
}
