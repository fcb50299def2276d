import * as vscode from 'vscode';
import { conversationItem } from '../history/conversation-item';
import type { Panels } from '../panel/panels';
import { pickText } from '../permissions/pick-text';
import { register } from '../register-command';
import type { Rooms } from '../rooms/rooms';
import type { AgentTree } from '../tree/agent-tree';
import { clipped } from './news-text';
import { showWaiting, waitingIn, type Waiting } from './waiting';

const COMMAND = 'quipu.showWaiting';

/** The badge on Quipu's icon and the status bar item, which count what waits for the owner. */
export function showWaitingSigns(rooms: Rooms, panels: Panels, tree: AgentTree): vscode.Disposable {
  const item = vscode.window.createStatusBarItem('waiting', vscode.StatusBarAlignment.Left);
  item.name = 'Quipu: Waiting Requests';
  item.command = COMMAND;
  item.backgroundColor = new vscode.ThemeColor('statusBarItem.warningBackground');
  let shownSummary: string | undefined;

  function update(): void {
    const waiting = waitingIn(rooms);
    const summary = summarize(waiting);
    if (summary === shownSummary) {
      return;
    }
    shownSummary = summary;
    if (waiting.length === 0) {
      tree.setBadge(undefined);
      item.hide();
      return;
    }
    tree.setBadge({ value: waiting.length, tooltip: summary });
    const icon = waiting.some(({ kind }) => kind === 'approval') ? 'shield' : 'question';
    item.text = `$(${icon}) ${summary}`;
    item.tooltip = waiting.length === 1 ? 'Quipu: go to the request' : 'Quipu: list the requests';
    item.accessibilityInformation = { label: `Quipu: ${summary}`, role: 'button' };
    item.show();
  }

  update();
  return vscode.Disposable.from(
    rooms.onDidChange(update),
    register(COMMAND, () => goToWaiting(rooms, panels)),
    item,
  );
}

/** Such as "2 approvals and 1 question waiting". */
function summarize(waiting: Waiting[]): string {
  const counts = (['approval', 'question'] as const).flatMap((kind) => {
    const count = waiting.filter((each) => each.kind === kind).length;
    return count === 0 ? [] : `${count} ${kind}${count === 1 ? '' : 's'}`;
  });
  return `${counts.join(' and ')} waiting`;
}

async function goToWaiting(rooms: Rooms, panels: Panels): Promise<void> {
  await rooms.opened();
  const waiting = waitingIn(rooms);
  if (waiting.length === 0) {
    void vscode.window.showInformationMessage('No agent is waiting for you.');
    return;
  }
  const chosen = waiting.length === 1 ? waiting[0] : await choose(rooms, waiting);
  if (chosen) {
    await showWaiting(panels, chosen);
  }
}

async function choose(rooms: Rooms, waiting: Waiting[]): Promise<Waiting | undefined> {
  const picked = await vscode.window.showQuickPick(
    waiting.map((request) => ({
      ...conversationItem(rooms, request.located, request.time),
      detail: pickText(clipped(request.text)),
      request,
    })),
    { placeHolder: 'Which request do you want to see?', matchOnDetail: true },
  );
  return picked?.request;
}
