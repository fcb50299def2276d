import * as vscode from 'vscode';
import { confirm } from '../confirm';
import { inertText } from '../notification-text';
import { askUrl } from './ask-url';
import { disclosureOf } from './disclosure';
import { membersOf, type FolderSharing } from './folder-sharing';
import { connect, lookAt } from './sync';
import { grouped } from './wording';

/** For a new password or a database that has moved. The old URL stays until the new one is good. */
export async function changeUrl(sharing: FolderSharing): Promise<void> {
  const client = await sharing.room.open();
  const { room, founder } = membersOf(sharing.room);
  const answer = await askUrl(`The Database of "${room}"`, client, sharing.accesses);
  if (!answer) {
    return;
  }
  const { url, probe } = answer;
  const preview = await lookAt(client, url, room);
  const { database } = preview;
  if (database.state === 'exists' && database.founder !== founder) {
    throw new Error(
      `That database has another room named "${room}", founded by ${grouped(database.founder)}, ` +
        'so the URL is not changed. To join that room, stop sharing first.',
    );
  }
  const isNew = database.state === 'new';
  const question = isNew
    ? `That database does not have "${room}". Send it there?`
    : `Sync "${room}" without TLS?`;
  const needsConsent = isNew || probe.protection === 'none';
  if (needsConsent && !(await confirm(question, 'Send', ...disclosureOf(preview, probe)))) {
    return;
  }
  const failure = await connect(sharing, { url, room });
  if (failure !== undefined) {
    throw new Error(`The URL is changed, but "${room}" is not in sync. ${failure}`);
  }
  void vscode.window.showInformationMessage(inertText(`"${room}" now syncs through the new URL.`));
}
