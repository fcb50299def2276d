import * as vscode from 'vscode';
import { readOnlyDocument } from '../reading/read-only';
import { whileBusy } from '../while-busy';
import { membersOf, type FolderSharing } from './folder-sharing';
import { reportText } from './report-text';

export async function showReport({ room, extension }: FolderSharing): Promise<void> {
  const name = membersOf(room).room;
  const client = await room.open();
  const { report } = await whileBusy('Counting unverified records', () =>
    client.run({ type: 'listUnverified' }),
  );
  const text = reportText(name, { sharing: client.view.sharing, unverified: report });
  await vscode.window.showTextDocument(readOnlyDocument('Sharing Report.txt', text, extension));
}
