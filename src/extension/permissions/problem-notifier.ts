import * as vscode from 'vscode';
import type { Disposable } from '../../common/emitter';
import { inertText } from '../notification-text';
import type { FolderRoom } from '../rooms/folder-room';
import type { Rooms } from '../rooms/rooms';
import { openSettings, showError } from '../show-error';

/** Tells of each problem in the permission settings once, when it appears. */
export function notifyOfRuleProblems(rooms: Rooms): Disposable {
  // Across rooms, since a mistake in user settings is a problem of each one.
  let known = new Set<string>();
  return rooms.onDidChange(() => {
    const present = new Set(rooms.all.flatMap(problemsOf));
    const [first, ...others] = [...present].filter((problem) => !known.has(problem));
    known = present;
    if (first !== undefined) {
      notify(first, others.length).catch(showError);
    }
  });
}

function problemsOf(room: FolderRoom): string[] {
  return room.view?.ruleProblems ?? [];
}

async function notify(problem: string, othersCount: number): Promise<void> {
  const more = othersCount > 0 ? ` The panel lists ${othersCount} more.` : '';
  if (await vscode.window.showWarningMessage(`${inertText(problem)}${more}`, 'Open Settings')) {
    await openSettings();
  }
}
