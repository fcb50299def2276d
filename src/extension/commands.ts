import * as vscode from 'vscode';
import { registerGetStarted } from './get-started/register';
import type { ChannelLog } from './log';
import { choosePartner, newConversation } from './new-conversation';
import type { Panels } from './panel/panels';
import { reviewLaunch } from './permissions/review-launch';
import { register, registerForRows } from './register-command';
import type { Address } from './rooms/address';
import { chooseRoom } from './rooms/choose-room';
import type { FolderRoom } from './rooms/folder-room';
import type { Rooms } from './rooms/rooms';
import type { AgentNode, FolderNode } from './tree/nodes';

/** The commands that are not about one conversation. One that comes from a row of the agent list is given that row. */
export function registerCommands(rooms: Rooms, panels: Panels, log: ChannelLog): vscode.Disposable {
  async function askForRoom(): Promise<FolderRoom | undefined> {
    if (rooms.all.length === 0) {
      await panels.revealSidePanel();
    }
    return chooseRoom(rooms);
  }

  async function startDefault(): Promise<Address | undefined> {
    const room = await askForRoom();
    return room && newConversation(room, panels);
  }

  function startIn({ room }: FolderNode): Promise<Address> {
    return newConversation(room, panels);
  }

  function startWithAgent({ room, agent }: AgentNode): Promise<Address> {
    return newConversation(room, panels, { agent: agent.id });
  }

  async function startChosen(): Promise<Address | undefined> {
    const room = await askForRoom();
    const partner = room && (await choosePartner(room));
    return room && partner ? newConversation(room, panels, partner) : undefined;
  }

  /** Without an address: the latest conversation, or a new one if there is none. */
  async function show(address?: Address): Promise<Address | undefined> {
    if (!address) {
      const used = rooms.all.filter((room) => room.status.state !== 'closed');
      await Promise.all(used.map((room) => room.tryOpen()));
    }
    const target = address ?? panels.current;
    if (target) {
      await panels.show(target);
    } else if (rooms.all.some((room) => room.status.state === 'unavailable')) {
      await panels.revealSidePanel();
    } else {
      return startDefault();
    }
    return target;
  }

  /** Acts on the room of the shown conversation, if there is one. */
  async function inShownRoom(
    act: (room: FolderRoom, scope: string | undefined) => Promise<void>,
  ): Promise<void> {
    const { current: shown } = panels;
    const room = shown ? rooms.get(shown.room) : await askForRoom();
    if (room) {
      await act(room, shown?.scope);
    }
  }

  async function retryRooms(): Promise<void> {
    const unavailable = rooms.all.filter((room) => room.status.state === 'unavailable');
    await Promise.all(unavailable.map((room) => room.tryOpen()));
  }

  return vscode.Disposable.from(
    registerGetStarted(rooms, panels),
    register('quipu.newConversation', startDefault),
    registerForRows('quipu.newConversationHere', startIn),
    registerForRows('quipu.newAgentConversation', startWithAgent),
    register('quipu.newConversationWith', startChosen),
    register('quipu.showConversation', show),
    register('quipu.switchConversation', async () =>
      (await import('./history/switch-conversation')).switchConversation(rooms, panels),
    ),
    register('quipu.searchConversations', async () =>
      (await import('./history/search-conversations')).searchConversations(rooms, panels),
    ),
    register('quipu.testPermissionRule', async () =>
      inShownRoom((await import('./permissions/test-rule')).testRule),
    ),
    register('quipu.revokeRules', async () =>
      inShownRoom((await import('./permissions/revoke-rules')).revokeRules),
    ),
    registerForRows('quipu.reviewLaunch', reviewLaunch),
    register('quipu.retryRoom', retryRooms),
    vscode.commands.registerCommand('quipu.showLog', () => log.show()),
  );
}
