import * as vscode from 'vscode';
import { checkedFingerprint } from '../../room/members/names';
import type { MembersView } from '../../room/members/views';
import { askChecked } from '../ask-checked';
import { inertText } from '../notification-text';
import { foundersView, type Target } from './folder-sharing';
import { askName, askRole, askTalk } from './grants';
import { rightsOf } from './wording';

const TITLE = 'Admit Member';

export async function admitMember({ room, peer }: Target): Promise<void> {
  const home = await askFingerprint(foundersView(room), peer?.home);
  if (home === undefined) {
    return;
  }
  const members = foundersView(room);
  const value = announcedName(members, home);
  const prompt =
    value === undefined
      ? 'This key has not asked to join yet. Name its member to admit it in advance.'
      : 'The name that all members will see.';
  const name = await askName({ title: `${TITLE} (2/4)`, prompt, value }, members, home);
  const role = name === undefined ? undefined : await askRole(`${TITLE} (3/4)`);
  const canTalk = role && (await askTalk(`${TITLE} (4/4)`));
  if (canTalk !== undefined) {
    const client = await room.open();
    const member = await client.run({ type: 'admitMember', home, name, role, canTalk });
    const text = `${member.name} is admitted: ${rightsOf(member, members)}.`;
    void vscode.window.showInformationMessage(inertText(text));
  }
}

/** It is pasted, not picked: anyone who can write to the database can ask under any name. */
function askFingerprint(members: MembersView, expected?: string): Promise<string | undefined> {
  const name = expected && announcedName(members, expected);
  const options = {
    title: `${TITLE} (1/4)`,
    placeHolder: 'The whole fingerprint',
    prompt:
      `Paste the fingerprint that ${name ?? 'the newcomer'} has given you, from "Quipu: Copy My ` +
      'Fingerprint". A name proves nothing.',
  };
  return askChecked(options, (text) => {
    const home = checkedFingerprint(text);
    const present = members.members.find((member) => member.home === home);
    if (present) {
      throw new Error(`That is the key of ${present.name}, who is a member already.`);
    }
    if (name !== undefined && home !== expected) {
      throw new Error(`That is not the key which calls itself "${name}". It may be an impostor.`);
    }
    return home;
  });
}

function announcedName({ waiting, removed }: MembersView, home: string): string | undefined {
  return [...waiting, ...removed].find((each) => each.home === home)?.name;
}
