import * as vscode from 'vscode';
import { counted } from '../../common/counted';
import type { RememberedRule } from '../../room/views';
import { pickText } from '../pick-text';
import { findConversation } from '../rooms/address';
import type { FolderRoom } from '../rooms/folder-room';

/** Lists what "Always allow" has kept, newest first, and revokes the rules that the user ticks. */
export async function revokeRules(room: FolderRoom): Promise<void> {
  const client = await room.open();
  const remembered = room.view?.remembered ?? [];
  if (remembered.length === 0) {
    void vscode.window.showInformationMessage(
      'No rules are remembered here. “Always allow…” on a request adds one.',
    );
    return;
  }
  const picked = await vscode.window.showQuickPick(
    remembered.toReversed().map((each) => ({
      id: each.id,
      label: pickText(each.rule),
      description: new Date(each.time).toLocaleString(),
      detail: pickText(describeReach(room, each)),
    })),
    {
      title: `Remembered Rules in ${room.folder.name}`,
      placeHolder: 'Tick the rules to revoke',
      canPickMany: true,
      matchOnDetail: true,
    },
  );
  for (const { id } of picked ?? []) {
    await client.run({ type: 'revokeRule', id });
  }
  if (picked?.length) {
    void vscode.window.showInformationMessage(`Revoked ${counted(picked.length, 'rule')}.`);
  }
}

function describeReach(room: FolderRoom, { scope }: RememberedRule): string {
  if (scope === undefined) {
    return 'For this room';
  }
  const title = findConversation(room.view, scope)?.conversation.title;
  return title ? `For the conversation “${title}”` : 'For one conversation';
}
