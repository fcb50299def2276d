import * as vscode from 'vscode';
import type { RoomView } from '../room/views';
import { setContext } from './context-keys';
import { mirrorTraitsOf } from './discord/mirroring';
import type { Panels } from './panel/panels';
import { rewindTraitsOf } from './rewind/applies';
import type { Address } from './rooms/address';
import { agentsIn } from './rooms/agents';
import { locate, locateElsewhere } from './rooms/conversations';
import type { Rooms } from './rooms/rooms';
import { agentCommandsFor, roomCommandsFor } from './team/applies';
import type { Terminals } from './team/terminals';
import { MEMBERS_TRAITS, traitsOf } from './tree/look';

/** Keeps the context keys by which the menus of package.json offer just what applies. */
export function followMenuContext(
  rooms: Rooms,
  panels: Panels,
  terminals: Terminals,
): vscode.Disposable {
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
    const agentCommands = agentsIn(rooms.all).flatMap((each) => agentCommandsFor(each, terminals));
    const contents = rooms.all.flatMap(({ view }) => (view ? contentsOf(view) : []));
    setContext('quipu.current', traitsAt(panels.current));
    setContext('quipu.inSidePanel', traitsAt(panels.side.shown));
    setContext('quipu.inActiveTab', traitsAt(panels.inActiveTab));
    setContext(
      'quipu.team',
      rooms.all.flatMap((room) => roomCommandsFor(room, terminals)).join(' '),
    );
    setContext('quipu.agentCommands', [...new Set(agentCommands)].join(' '));
    setContext('quipu.has', contents.join(' '));
  }

  update();
  return vscode.Disposable.from(panels.onDidChange(update), terminals.onDidChange(update));
}

/** What a room has, of the things without which some command has nothing to act on. */
function contentsOf(view: RoomView): string[] {
  const { agents, formerAgents, knots, peers = [], formerPeers = [] } = view;
  const contents = [
    agents.length > 0 && 'agents',
    formerAgents.length > 0 && 'formerAgents',
    [agents, formerAgents, knots, peers, formerPeers].flat().length > 0 && 'conversations',
    view.conflicts.length > 0 && 'conflicts',
    view.conflicts.length + view.approvals.length + view.questions.length > 0 && 'waiting',
  ];
  return contents.filter((name) => name !== false);
}
