import * as vscode from 'vscode';
import { mirrorTraitsOf } from './discord/mirroring';
import type { Panels } from './panel/panels';
import { rewindTraitsOf } from './rewind/applies';
import type { Address } from './rooms/address';
import { locate, locateElsewhere } from './rooms/conversations';
import type { Rooms } from './rooms/rooms';
import { roomCommandsFor } from './team/applies';
import type { Terminals } from './team/terminals';
import { MEMBERS_TRAITS, traitsOf } from './tree/look';

/** Keeps the context keys by which the menus of package.json offer just what applies. */
export function followMenuContext(
  rooms: Rooms,
  panels: Panels,
  terminals: Terminals,
): vscode.Disposable {
  const values = new Map<string, string>();

  function traitsAt(address: Address | undefined): string {
    const located = locate(rooms, address);
    if (!located) {
      return locateElsewhere(rooms, address) ? MEMBERS_TRAITS : '';
    }
    const { room, conversation } = located;
    const mirroring = mirrorTraitsOf(room.view, conversation);
    return `${traitsOf(conversation)} ${rewindTraitsOf(located)} ${mirroring}`;
  }

  function update(): void {
    const latest = {
      'quipu.current': traitsAt(panels.current),
      'quipu.inSidePanel': traitsAt(panels.side.shown),
      'quipu.inActiveTab': traitsAt(panels.inActiveTab),
      'quipu.team': rooms.all.flatMap((room) => roomCommandsFor(room, terminals)).join(' '),
    };
    for (const [key, value] of Object.entries(latest)) {
      if (value !== values.get(key)) {
        values.set(key, value);
        void vscode.commands.executeCommand('setContext', key, value);
      }
    }
  }

  update();
  return vscode.Disposable.from(panels.onDidChange(update), terminals.onDidChange(update));
}
