import type * as vscode from 'vscode';
import type { FocusTarget } from '../../webview/protocol';
import { dotted } from '../dotted';
import { pickText } from '../pick-text';
import type { Address } from '../rooms/address';
import { nameAgent, titleOf, type Located, type LocatedElsewhere } from '../rooms/conversations';
import type { Rooms } from '../rooms/rooms';
import { iconFor, lookOf, lookOfMembers } from '../tree/look';
import { describeAge } from './age';

/** A row of a quick pick that leads to a conversation. */
export interface ConversationItem extends vscode.QuickPickItem {
  address: Address;
  target?: FocusTarget;
}

/** `time` is that of what the row stands for, if that is not the whole conversation. */
export function conversationItem(
  rooms: Rooms,
  located: Located | LocatedElsewhere,
  time = located.conversation.time,
): ConversationItem {
  const { address, conversation, room } = located;
  const look =
    'peer' in located
      ? lookOfMembers(located.conversation, located.peer.name)
      : lookOf(conversation, room.view);
  const facts = [
    nameAgent(rooms, located),
    describeAge(time),
    conversation.activity !== 'idle' && look.text,
    conversation.isArchived && 'Archived',
  ];
  return {
    address,
    label: pickText(titleOf(conversation)),
    description: pickText(dotted(...facts)),
    iconPath: iconFor(look),
  };
}
