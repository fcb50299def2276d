import * as vscode from 'vscode';
import type { Screen } from '../../webview/protocol';
import { conflictsOf, MOST_CARDS } from '../conflicts/open-conflict';
import { canRewind } from '../rewind/applies';
import { findConversation, type Address } from '../rooms/address';
import { latestConversation } from '../rooms/conversations';
import type { FolderRoom } from '../rooms/folder-room';
import type { Rooms } from '../rooms/rooms';
import { memberScreen } from './member-screen';

/** What a panel is about just now. */
export interface Subject {
  screen: Screen;
  /** The room that the screen tells of, if it tells of one. */
  room?: FolderRoom;
}

/** The conversation at `address`; when that is gone, the next best thing that the window has. */
export function subjectFor(rooms: Rooms, address: Address | undefined): Subject {
  if (rooms.all.length === 0) {
    return { screen: { kind: 'noFolder' } };
  }
  const chosenRoom = address && rooms.get(address.room);
  const chosen = chosenRoom && subjectIn(chosenRoom, address.scope);
  if (chosen) {
    return chosen;
  }
  for (const room of rooms.all) {
    const subject = subjectIn(room, latestConversation(room)?.scope);
    if (subject) {
      return subject;
    }
  }
  return { screen: { kind: 'welcome' } };
}

/** The conversation at `address`, or why it cannot be shown. Never another one. */
export function subjectAt(rooms: Rooms, address: Address | undefined): Subject {
  const room = address && rooms.get(address.room);
  if (address && !room) {
    return { screen: { kind: 'gone', folder: vscode.Uri.parse(address.room).fsPath } };
  }
  return (room && subjectIn(room, address.scope)) ?? { screen: { kind: 'gone' } };
}

export function addressOf({ screen, room }: Subject): Address | undefined {
  return room && screen.kind === 'conversation'
    ? { room: room.id, scope: screen.conversation.scope }
    : undefined;
}

function subjectIn(room: FolderRoom, scope: string | undefined): Subject | undefined {
  const { status } = room;
  switch (status.state) {
    case 'closed':
      return undefined;
    case 'opening':
      return { room, screen: { kind: 'opening' } };
    case 'unavailable': {
      const { cause } = status;
      return { room, screen: { kind: 'unavailable', folderName: room.folder.name, cause } };
    }
    case 'open': {
      const { view } = status;
      const conflicts = conflictsOf(view, scope);
      const found = scope === undefined ? undefined : findConversation(view, scope);
      const screen = found || scope === undefined ? undefined : memberScreen(room.id, view, scope);
      if (screen) {
        return { room, screen };
      }
      return (
        found && {
          room,
          screen: {
            kind: 'conversation',
            room: room.id,
            folder: found.agent.folder,
            agentId: found.agent.id,
            agentName: found.agent.name,
            isDemo: found.agent.type === 'demo',
            agentNames: Object.fromEntries(
              [...view.agents, ...view.formerAgents, ...view.knots].map(({ id, name }) => [
                id,
                name,
              ]),
            ),
            isRemoved: view.formerAgents.includes(found.agent),
            canRewind: canRewind(view, found.agent),
            heldMessages: found.agent.mail.held,
            conversation: found.conversation,
            approvals: view.approvals.filter((approval) => approval.scope === scope),
            questions: view.questions.filter((question) => question.scope === scope),
            watches: view.watches.filter((watch) => watch.scope === scope),
            conflicts: conflicts.slice(0, MOST_CARDS),
            conflictCount: conflicts.length,
            ruleProblems: view.ruleProblems,
            trouble: view.trouble,
          },
        }
      );
    }
  }
}
