import * as vscode from 'vscode';
import { messageOf } from '../../common/errors';
import type { Located } from '../rooms/conversations';
import { whileBusy } from '../while-busy';

export async function renameConversation({ room, conversation }: Located): Promise<void> {
  const { checkedTitle } = await import('../../room/scopes');
  const title = await vscode.window.showInputBox({
    title: 'Rename Conversation',
    value: conversation.title,
    placeHolder: 'Title',
    ignoreFocusOut: true,
    validateInput: (text) => faultOf(() => checkedTitle(text)),
  });
  if (title !== undefined) {
    const client = await room.open();
    await client.run({ type: 'rename', scope: conversation.scope, title });
  }
}

export async function setArchived({ room, address }: Located, isArchived: boolean): Promise<void> {
  const client = await room.open();
  await client.run({ type: 'archive', scope: address.scope, isArchived });
}

/** Opens it as an untitled document, so that the user reads it before choosing where it goes. */
export async function exportConversation({
  room,
  address,
}: Pick<Located, 'room' | 'address'>): Promise<void> {
  const client = await room.open();
  const { markdown } = await whileBusy('Exporting the conversation', () =>
    client.run({ type: 'exportMarkdown', scope: address.scope }),
  );
  const document = await vscode.workspace.openTextDocument({
    language: 'markdown',
    content: markdown,
  });
  await vscode.window.showTextDocument(document);
}

function faultOf(check: () => unknown): string | undefined {
  try {
    check();
    return undefined;
  } catch (error) {
    return messageOf(error);
  }
}
