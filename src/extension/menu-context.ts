import * as vscode from 'vscode';
import type { Disposable } from '../common/emitter';
import type { Panels } from './panel/panels';
import { locate } from './rooms/conversations';
import type { Rooms } from './rooms/rooms';
import { traitsOf } from './tree/look';

/** Keeps the context keys by which the menus of package.json offer just what applies. */
export function followMenuContext(rooms: Rooms, panels: Panels): Disposable {
  const values = new Map<string, string>();

  function update(): void {
    const addresses = {
      'quipu.current': panels.current,
      'quipu.inSidePanel': panels.side.shown,
      'quipu.inActiveTab': panels.inActiveTab,
    };
    for (const [key, address] of Object.entries(addresses)) {
      const located = locate(rooms, address);
      const traits = located ? traitsOf(located.conversation) : '';
      if (traits !== values.get(key)) {
        values.set(key, traits);
        void vscode.commands.executeCommand('setContext', key, traits);
      }
    }
  }

  update();
  return panels.onDidChange(update);
}
