import * as vscode from 'vscode';
import type { Panels } from '../panel/panels';
import { register } from '../register-command';
import type { Rooms } from '../rooms/rooms';
import { entriesIn, showWatches } from './show-watches';

const SHOW = 'quipu.showWatches';

/** Commands run unattended while a watch is armed, so the status bar says how many there are. */
export function registerWatches(rooms: Rooms, panels: Panels): vscode.Disposable {
  const item = vscode.window.createStatusBarItem('quipu.watches', vscode.StatusBarAlignment.Left);
  item.name = 'Quipu Watches';
  item.command = SHOW;
  let shown = 0;

  function update(): void {
    const count = entriesIn(rooms).length;
    if (count === shown) {
      return;
    }
    shown = count;
    const words = `${count} ${count === 1 ? 'watch' : 'watches'}`;
    item.text = `$(watch) ${words}`;
    item.tooltip = 'Show Quipu’s watches';
    item.accessibilityInformation = { label: `Quipu: ${words}`, role: 'button' };
    if (count > 0) {
      item.show();
    } else {
      item.hide();
    }
  }

  update();
  return vscode.Disposable.from(
    item,
    rooms.onDidChange(update),
    register(SHOW, () => showWatches(rooms, panels)),
  );
}
