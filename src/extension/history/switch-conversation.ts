import * as vscode from 'vscode';
import { separator } from '../choices';
import type { Panels } from '../panel/panels';
import { conversationsIn, type Located } from '../rooms/conversations';
import type { Rooms } from '../rooms/rooms';
import { conversationItem, type ConversationItem } from './conversation-item';

type Item = vscode.QuickPickItem & Partial<ConversationItem> & { command?: string };

const ACTIONS: Item[] = [
  separator(),
  {
    label: 'New Conversation',
    iconPath: new vscode.ThemeIcon('add'),
    command: 'quipu.newConversation',
    alwaysShow: true,
  },
  {
    label: 'Search Conversations...',
    iconPath: new vscode.ThemeIcon('search'),
    command: 'quipu.searchConversations',
    alwaysShow: true,
  },
];

/** Lists the conversations of the window, newest first and the archived ones last. */
export async function switchConversation(rooms: Rooms, panels: Panels): Promise<void> {
  await rooms.opened();
  const all = conversationsIn(rooms.all);
  const itemFor = (located: Located): Item => conversationItem(rooms, located);
  const picked = await vscode.window.showQuickPick<Item>(
    [
      ...all.filter(({ conversation }) => !conversation.isArchived).map(itemFor),
      ...ACTIONS,
      separator(),
      ...all.filter(({ conversation }) => conversation.isArchived).map(itemFor),
    ],
    { placeHolder: 'Which conversation do you want to see?', matchOnDescription: true },
  );
  if (picked?.address) {
    await panels.show(picked.address);
  } else if (picked?.command) {
    await vscode.commands.executeCommand(picked.command);
  }
}
