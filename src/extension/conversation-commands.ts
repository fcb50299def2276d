import * as vscode from 'vscode';
import { MIRRORING_ACTIONS } from './discord/mirroring';
import { exportConversation, renameConversation, setArchived } from './history/manage';
import type { Panels } from './panel/panels';
import type { PanelServices } from './panel/services';
import { register } from './register-command';
import { rewindActions } from './rewind/actions';
import type { Address } from './rooms/address';
import { locate, type Located } from './rooms/conversations';
import type { Rooms } from './rooms/rooms';
import type { TreeNode } from './tree/nodes';
import { addWatch } from './watches/add-watch';

type Action = (located: Located) => unknown;
/** What VS Code passes from a row of the agent list, from a tab's title bar, or from the palette. */
type Origin = TreeNode | vscode.Uri | undefined;

/** The commands that act on one conversation. */
export function registerConversationCommands(
  rooms: Rooms,
  panels: Panels,
  services: PanelServices,
): vscode.Disposable {
  const actions: Record<string, Action> = {
    stop: (located) => halt('stop', located),
    closeAgent: (located) => halt('closeAgent', located),
    openInEditor: ({ address }) => panels.showInTab(address, 'active'),
    openToSide: ({ address }) => panels.showInTab(address, 'beside'),
    findInConversation: ({ address }) => panels.show(address, { kind: 'find' }),
    renameConversation,
    archiveConversation: (located) => setArchived(located, true),
    unarchiveConversation: (located) => setArchived(located, false),
    exportConversation,
    ...rewindActions(panels, services),
    addWatch,
    ...MIRRORING_ACTIONS,
  };
  const sideActions: Record<string, Action> = {
    ...actions,
    findInConversation: ({ address }) => panels.side.show(address, { kind: 'find' }),
  };

  function addressFrom(origin: Origin): Address | undefined {
    if (origin instanceof vscode.Uri) {
      return panels.inActiveTab;
    }
    return origin?.kind === 'conversation'
      ? { room: origin.room.id, scope: origin.conversation.scope }
      : panels.current;
  }

  async function perform(action: Action, address: () => Address | undefined): Promise<void> {
    // The command may be what activated Quipu.
    if (!address()) {
      await rooms.opened();
    }
    const located = locate(rooms, address());
    if (located) {
      await action(located);
    } else {
      void vscode.window.showInformationMessage('No conversation is open.');
    }
  }

  return vscode.Disposable.from(
    ...Object.entries(actions).map(([name, action]) =>
      register(`quipu.${name}`, (origin: Origin) => perform(action, () => addressFrom(origin))),
    ),
    // The side panel's title bar passes nothing, and a click on it is not seen as a use of the
    // panel. Its buttons would act on the tab that was last used, so they have twin commands.
    ...Object.entries(sideActions).map(([name, action]) =>
      register(`quipu.side.${name}`, () => perform(action, () => panels.side.shown)),
    ),
  );
}

async function halt(type: 'stop' | 'closeAgent', { room, address }: Located): Promise<void> {
  const client = await room.open();
  await client.run({ type, scope: address.scope, place: 'panel' });
}
