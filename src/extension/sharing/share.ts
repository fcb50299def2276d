import { userInfo } from 'node:os';
import * as vscode from 'vscode';
import { attempt } from '../../common/attempt';
import { LONGEST_NAME, tidyName } from '../../ledger/members/wording';
import { checkedFingerprint, checkedName } from '../../room/members/names';
import { peersIn } from '../../room/peers/find';
import {
  FOUNDER_SETTING,
  NAME_SETTING,
  ROOM_SETTING,
  type Access,
} from '../../room/sharing/access';
import { askChecked } from '../ask-checked';
import { confirm } from '../confirm';
import { inertText } from '../notification-text';
import type { FolderRoom } from '../rooms/folder-room';
import { showError } from '../show-error';
import { textSetting } from './accesses';
import { askUrl } from './ask-url';
import { changeUrl } from './change-url';
import { disclosureOf, partIn } from './disclosure';
import type { FolderSharing } from './folder-sharing';
import { connect, lookAt } from './sync';
import { grouped } from './wording';

const TITLE = 'Share Room';
const OTHERS_TOO =
  'This folder was shared before. What came from other members then is part of its history.';

/** No record leaves this machine before the confirmation. */
export async function shareRoom(sharing: FolderSharing): Promise<void> {
  const { room, accesses } = sharing;
  const client = await room.open();
  if (client.view.members) {
    return changeUrl(sharing);
  }
  const database = await askUrl(`${TITLE} (1/3)`, client, accesses);
  const names = database && (await askNames(room.folder.name));
  if (!names) {
    return;
  }
  const preview = await lookAt(client, database.url, names.room);
  const founder = preview.database.state === 'exists' ? preview.database.founder : preview.home;
  refuseUnexpected(names.room, founder);
  const isFounder = founder === preview.home;
  const isConfirmed = await confirm(
    isFounder
      ? `Share ${room.folder.name} as "${names.room}"?`
      : `Join "${names.room}" and share ${room.folder.name} with it?`,
    isFounder ? 'Share' : 'Join',
    ...disclosureOf(preview, database.probe),
    ...(peersIn(client.view).length > 0 ? [OTHERS_TOO] : []),
    partIn(preview),
  );
  if (isConfirmed) {
    // With the founder that was shown, so that no other can take its place meanwhile.
    await join(sharing, { url: database.url, ...names, founder });
    tellWhatIsNext(room, isFounder).catch(showError);
  }
}

async function askNames(folder: string): Promise<{ room: string; name: string } | undefined> {
  const room = await askChecked(
    {
      title: `${TITLE} (2/3)`,
      placeHolder: 'The shared room’s name',
      prompt: 'The shared room’s name. To join your team’s room, spell it as they do.',
      value: textSetting(ROOM_SETTING) ?? folder,
    },
    checkedRoom,
  );
  if (room === undefined) {
    return undefined;
  }
  const name = await askChecked(
    {
      title: `${TITLE} (3/3)`,
      placeHolder: 'Your name',
      prompt: 'Your name, as the other members will see it.',
      value: textSetting(NAME_SETTING) ?? attempt(() => userInfo().username),
    },
    checkedName,
  );
  return name === undefined ? undefined : { room, name };
}

function checkedRoom(text: string): string {
  const room = text.trim().normalize();
  if (room === '' || tidyName(room) !== room) {
    throw new Error(`A shared room’s name has 1 to ${LONGEST_NAME} characters, all visible.`);
  }
  return room;
}

function refuseUnexpected(room: string, founder: string): void {
  const expected = room === textSetting(ROOM_SETTING) ? textSetting(FOUNDER_SETTING) : undefined;
  if (expected !== undefined && checkedFingerprint(expected) !== founder) {
    throw new Error(
      `The founder of "${room}" in this database would be ${grouped(founder)}, which is not ` +
        `the key in the setting ${FOUNDER_SETTING}. Nothing was shared.`,
    );
  }
}

/** A room that could not join must not do so later, when nobody expects it. */
async function join(sharing: FolderSharing, access: Access): Promise<void> {
  const { room, accesses } = sharing;
  const failure = await connect(sharing, access);
  if (failure !== undefined && !room.view?.members) {
    await (await room.open()).run({ type: 'leaveSharing' });
    await accesses.forget(room.folder.uri.fsPath);
    throw new Error(`${room.folder.name} is not shared. ${failure}`);
  }
}

async function tellWhatIsNext({ folder, view }: FolderRoom, isFounder: boolean): Promise<void> {
  const next = isFounder
    ? 'Give your team the URL, the room’s name and your fingerprint.'
    : 'To be admitted, give the founder your fingerprint.';
  const isAdmitted = view?.members?.me.standing === 'member';
  const text = inertText(`${folder.name} is shared. ${isAdmitted ? '' : next}`.trim());
  if (await vscode.window.showInformationMessage(text, 'Copy My Fingerprint')) {
    await vscode.commands.executeCommand('quipu.copyFingerprint');
  }
}
