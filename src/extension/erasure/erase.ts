import * as vscode from 'vscode';
import { counted } from '../../common/counted';
import type { RoomClient } from '../../room/client';
import type { Target } from '../../room/erasure/commands';
import { consequencesOf, isEmpty, leftoversOf, OUT_OF_REACH } from '../../room/erasure/wording';
import { confirm } from '../confirm';
import { inertText } from '../notification-text';
import { titleOf, type Located } from '../rooms/conversations';
import { whileBusy } from '../while-busy';

const EXTENTS = [
  {
    label: 'Keep Its Edits',
    detail: 'The histories of the files stay whole, with the lines that it wrote.',
    withEdits: false,
  },
  {
    label: 'Erase Its Edits Too',
    detail:
      'No earlier edit of those files, by anyone, can then be undone. Nothing changes on disk.',
    withEdits: true,
  },
];

/** Says what will go, and asks. `title` is that of the conversation, if the target is one. */
export async function erase(client: RoomClient, target: Target, title?: string): Promise<void> {
  const preview = await whileBusy('Searching the ledger', () =>
    client.run({ type: 'previewErasure', target }),
  );
  if (isEmpty(preview)) {
    const nothing = title ? 'It has no words left.' : 'No record holds that text.';
    const [reason = nothing] = leftoversOf(preview);
    void vscode.window.showInformationMessage(inertText(`Nothing was erased. ${reason}`));
    return;
  }
  const what = 'text' in target ? 'this text from' : 'the content of';
  const subject = title ? `“${title}”` : `${what} ${counted(preview.records.length, 'record')}`;
  const consequences = consequencesOf(preview, target);
  if (!(await confirm(`Erase ${subject} for good?`, 'Erase', ...consequences, OUT_OF_REACH))) {
    return;
  }
  const done = await whileBusy('Erasing', () =>
    client.run({ type: 'erase', target, place: 'panel' }),
  );
  const headline = `Erased ${what} ${counted(done.records.length, 'record')}.`;
  const leftovers = leftoversOf(done);
  if (leftovers.length > 0) {
    void vscode.window.showWarningMessage(inertText([headline, ...leftovers].join(' ')));
  } else {
    void vscode.window.showInformationMessage(headline);
  }
}

export async function eraseConversation({ room, conversation }: Located): Promise<void> {
  const client = await room.open();
  const target = { conversation: conversation.scope, withEdits: true };
  const { files } = await whileBusy('Searching the ledger', () =>
    client.run({ type: 'previewErasure', target }),
  );
  const placeHolder = `This conversation has changed ${counted(files.length, 'file')}`;
  const extent =
    files.length > 0 ? await vscode.window.showQuickPick(EXTENTS, { placeHolder }) : target;
  if (extent) {
    await erase(client, { ...target, withEdits: extent.withEdits }, titleOf(conversation));
  }
}
