import * as vscode from 'vscode';
import { onlyItsMemberCan } from '../room/peers/wording';
import { MIRRORING_ACTIONS } from './discord/mirroring';
import { exportConversation, renameConversation, setArchived } from './history/manage';
import type { Panels } from './panel/panels';
import type { PanelServices } from './panel/services';
import { register, registerForRows } from './register-command';
import { rewindActions } from './rewind/actions';
import type { Address } from './rooms/address';
import { locate, locateElsewhere, type Located } from './rooms/conversations';
import type { Rooms } from './rooms/rooms';
import type { TreeNode } from './tree/nodes';

type Action = (located: Located) => unknown;
/** One that only reads, and so also applies to a member's conversation. */
type Reading = (located: Pick<Located, 'room' | 'address'>) => unknown;
/** What VS Code passes from a row of the agent list, from a tab's title bar, or from the palette. */
type Origin = TreeNode | vscode.Uri | undefined;

/** The commands that act on one conversation. */
export function registerConversationCommands(
  rooms: Rooms,
  panels: Panels,
  services: PanelServices,
): vscode.Disposable {
  const readings: Record<string, Reading> = {
    openInEditor: ({ address }) => panels.showInTab(address, 'active'),
    openToSide: ({ address }) => panels.showInTab(address, 'beside'),
    findInConversation: ({ address }) => panels.show(address, { kind: 'find' }),
    exportConversation,
  };
  const sideReadings: Record<string, Reading> = {
    ...readings,
    findInConversation: ({ address }) => panels.side.show(address, { kind: 'find' }),
  };
  const actions: Record<string, Action> = {
    stop: (located) => halt('stop', located),
    closeAgent: (located) => halt('closeAgent', located),
    renameConversation,
    archiveConversation: (located) => setArchived(located, true),
    unarchiveConversation: (located) => setArchived(located, false),
    eraseConversation: async (located) =>
      (await import('./erasure/erase')).eraseConversation(located),
    ...rewindActions(panels, services),
    addWatch: async (located) => (await import('./watches/add-watch')).addWatch(located),
    ...MIRRORING_ACTIONS,
  };
  const names = [...Object.keys(readings), ...Object.keys(actions)];

  function addressFrom(origin: Origin): Address | undefined {
    if (origin instanceof vscode.Uri) {
      return panels.inActiveTab;
    }
    return origin?.kind === 'conversation' || origin?.kind === 'memberConversation'
      ? { room: origin.room.id, scope: origin.conversation.scope }
      : panels.current;
  }

  async function perform(
    name: string,
    reading: Reading | undefined,
    address: () => Address | undefined,
  ): Promise<void> {
    // The command may be what activated Quipu.
    if (!address()) {
      await rooms.opened();
    }
    const located = locate(rooms, address());
    const elsewhere = locateElsewhere(rooms, address());
    if (located) {
      await (reading ?? actions[name])?.(located);
    } else if (elsewhere && reading) {
      await reading(elsewhere);
    } else if (elsewhere) {
      throw new Error(onlyItsMemberCan('conversation', elsewhere.peer.name));
    } else {
      void vscode.window.showInformationMessage('No conversation is open.');
    }
  }

  return vscode.Disposable.from(
    ...names.map((name) =>
      registerForRows(`quipu.${name}`, (origin: Origin) =>
        perform(name, readings[name], () => addressFrom(origin)),
      ),
    ),
    // The side panel's title bar passes nothing, and a click on it is not seen as a use of the
    // panel. Its buttons would act on the tab that was last used, so they have twin commands.
    ...names.map((name) =>
      register(`quipu.side.${name}`, () =>
        perform(name, sideReadings[name], () => panels.side.shown),
      ),
    ),
  );
}

async function halt(type: 'stop' | 'closeAgent', { room, address }: Located): Promise<void> {
  const client = await room.open();
  await client.run({ type, scope: address.scope, place: 'panel' });
}
