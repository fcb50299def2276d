import path from 'node:path';
import { describeCall } from '../../ledger/call-name';
import { SHELL_TYPE } from '../../ledger/shell-type';
import { pathBelow } from '../../policy/path-below';
import type { Board, Card } from '../../webview/protocol/dashboard';
import { visibleText } from '../../webview/shared/visible-text';
import { addressOfAgent, agentsIn, type LocatedAgent } from '../rooms/agents';
import type { FolderRoom } from '../rooms/folder-room';
import type { Rooms } from '../rooms/rooms';
import type { Terminals } from '../team/terminals';
import type { DiffCounts } from './diff-counts';

/** More than a card shows. The request is answered in its conversation, which has all of it. */
const CALL_LENGTH = 200;

export function describeBoard(rooms: Rooms, terminals: Terminals, counts: DiffCounts): Board {
  function cardOf(located: LocatedAgent): Card {
    const { room, agent } = located;
    const current = agent.conversations.find(({ scope }) => scope === agent.current);
    return {
      key: `${room.id} ${agent.id}`,
      address: addressOfAgent(located),
      name: agent.name,
      avatar: agent.avatar,
      type: agent.type,
      isShell: agent.type === SHELL_TYPE,
      persona: agent.persona,
      presence: terminals.presenceOf(located),
      status: terminals.statusOf(located),
      request: requestOf(located),
      obstacle: current?.agent.state === 'blocked' ? current.agent.obstacle.message : undefined,
      folder: { label: folderLabel(located), path: agent.folder },
      uncommitted: counts.of(agent.folder),
      queued: current?.queue.length ?? 0,
      held: agent.mail.held,
    };
  }

  return {
    hasFolder: rooms.all.length > 0,
    cards: agentsIn(rooms.all).map(cardOf),
    troubles: rooms.all.flatMap(troublesOf),
  };
}

function requestOf({ room, agent }: LocatedAgent): string | undefined {
  const waiting = agent.conversations.find(({ activity }) => activity === 'waiting');
  if (!waiting) {
    return undefined;
  }
  const approval = room.view?.approvals.find(({ scope }) => scope === waiting.scope);
  const call = approval && describeCall(approval.call, agent.folder).slice(0, CALL_LENGTH);
  return call === undefined ? 'Needs an answer' : `Needs approval: ${visibleText(call)}`;
}

/** From the room's name down, or the last part of a folder that lies elsewhere. */
function folderLabel({ room, agent }: LocatedAgent): string {
  const relative = pathBelow(room.view?.folder ?? room.folder.uri.fsPath, agent.folder);
  return relative === undefined
    ? path.basename(agent.folder)
    : path.join(room.folder.name, relative);
}

function troublesOf({ folder, status, view }: FolderRoom): string[] {
  const trouble = status.state === 'unavailable' ? status.cause : view?.trouble;
  return trouble === undefined ? [] : [`${folder.name}: ${trouble}`];
}
