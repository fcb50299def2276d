import * as vscode from 'vscode';
import { askChecked } from '../ask-checked';
import type { Located } from '../rooms/conversations';
import { whileBusy } from '../while-busy';

export async function renameConversation({ room, conversation }: Located): Promise<void> {
  const { checkedTitle } = await import('../../room/scopes');
  const title = await askChecked(
    { title: 'Rename Conversation', value: conversation.title, placeHolder: 'Title' },
    checkedTitle,
  );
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
