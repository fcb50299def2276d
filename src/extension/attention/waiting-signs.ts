import * as vscode from 'vscode';
import { counted } from '../../common/counted';
import { conflictsIn, type OpenConflict } from '../conflicts/open-conflict';
import { showConflicts } from '../conflicts/show';
import { conversationItem } from '../history/conversation-item';
import { noteClashesIn, revealNote, type OpenClash } from '../knowledge/clashes';
import { clipped } from '../notification-text';
import type { Panels } from '../panel/panels';
import { pickText } from '../pick-text';
import { register } from '../register-command';
import type { Rooms } from '../rooms/rooms';
import type { AgentTree } from '../tree/agent-tree';
import { showWaiting, waitingIn, type Waiting } from './waiting';

const COMMAND = 'quipu.showWaiting';

/** The most pressing first. */
const KINDS = ['approval', 'question', 'conflict'] as const;
const ICONS = { approval: 'shield', question: 'question', conflict: 'git-merge' };

interface Choice extends vscode.QuickPickItem {
  show(): Promise<void>;
}

/** The badge on Quipu's icon and the status bar item, which count what waits for the owner. */
export function showWaitingSigns(rooms: Rooms, panels: Panels, tree: AgentTree): vscode.Disposable {
  const item = vscode.window.createStatusBarItem('waiting', vscode.StatusBarAlignment.Left);
  item.name = 'Quipu: Waiting Requests';
  item.command = COMMAND;
  item.backgroundColor = new vscode.ThemeColor('statusBarItem.warningBackground');
  let shownSummary: string | undefined;

  function update(): void {
    const waiting = [
      ...waitingIn(rooms).map(({ kind }) => kind),
      ...[...conflictsIn(rooms), ...noteClashesIn(rooms)].map(() => 'conflict' as const),
    ];
    // The first list that a process formats takes 10 ms, which activation can do without.
    const summary = waiting.length === 0 ? '' : summarize(waiting);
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
    const icon = ICONS[KINDS.find((kind) => waiting.includes(kind)) ?? 'approval'];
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
function summarize(waiting: (typeof KINDS)[number][]): string {
  const counts = KINDS.flatMap((kind) => {
    const count = waiting.filter((each) => each === kind).length;
    return count === 0 ? [] : counted(count, kind);
  });
  return `${new Intl.ListFormat('en-GB').format(counts)} waiting`;
}

async function goToWaiting(rooms: Rooms, panels: Panels): Promise<void> {
  await rooms.opened();
  const conflicts = conflictsIn(rooms);
  const choices = [
    ...waitingIn(rooms).map((request) => requestChoice(rooms, panels, request)),
    ...(conflicts.length > 0 ? [conflictsChoice(panels, conflicts)] : []),
    ...noteClashesIn(rooms).map(clashChoice),
  ];
  if (choices.length === 0) {
    void vscode.window.showInformationMessage('No agent is waiting for you.');
    return;
  }
  const options = { placeHolder: 'Which request do you want to see?', matchOnDetail: true };
  const chosen =
    choices.length === 1 ? choices[0] : await vscode.window.showQuickPick(choices, options);
  await chosen?.show();
}

function requestChoice(rooms: Rooms, panels: Panels, request: Waiting): Choice {
  return {
    ...conversationItem(rooms, request.located, request.time),
    detail: pickText(clipped(request.text)),
    show: () => showWaiting(panels, request),
  };
}

function conflictsChoice(panels: Panels, conflicts: OpenConflict[]): Choice {
  const paths = new Set(conflicts.map(({ conflict }) => conflict.path));
  return {
    label: `$(${ICONS.conflict}) ${counted(conflicts.length, 'conflict')}`,
    detail: pickText(clipped([...paths].join(', '))),
    show: () => showConflicts(panels, conflicts),
  };
}

function clashChoice({ room, clash: { key, notes } }: OpenClash): Choice {
  return {
    label: `$(${ICONS.conflict}) ${counted(notes.length, 'note')} in conflict`,
    detail: pickText(key),
    show: () => revealNote(room, notes.at(-1)),
  };
}
