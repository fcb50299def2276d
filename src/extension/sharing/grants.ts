import * as vscode from 'vscode';
import type { Role } from '../../ledger/role';
import { checkedName } from '../../room/members/names';
import type { MembersView } from '../../room/members/views';
import { askChecked } from '../ask-checked';

/** The usual one comes first. */
const ROLES: { label: string; role: Role; detail: string }[] = [
  { label: 'Human', role: 'human', detail: 'Their edits and notes outrank agents’, but not yours' },
  { label: 'Owner', role: 'owner', detail: 'Their edits and notes rank with yours' },
  { label: 'Agent', role: 'agent', detail: 'All from their machine ranks as an agent’s' },
];

const TALK = [
  {
    label: 'Reads only',
    canTalk: false,
    detail: 'They see the others’ conversations, and cannot write in them',
  },
  {
    label: 'May talk',
    canTalk: true,
    detail: 'They can prompt the others’ agents. Anything but a read needs approval there',
  },
];

export async function askRole(title: string): Promise<Role | undefined> {
  const placeHolder = 'Which role? None can approve a call or write a file on another machine.';
  const options = { title, placeHolder, ignoreFocusOut: true };
  return (await vscode.window.showQuickPick(ROLES, options))?.role;
}

export async function askTalk(title: string): Promise<boolean | undefined> {
  const placeHolder = 'May they talk to other members’ agents?';
  const options = { title, placeHolder, ignoreFocusOut: true };
  return (await vscode.window.showQuickPick(TALK, options))?.canTalk;
}

/** The room refuses a namesake too, but only after all the other questions. */
export function askName(
  options: vscode.InputBoxOptions,
  { members }: MembersView,
  home: string,
): Promise<string | undefined> {
  const taken = members.filter((each) => each.home !== home).map(({ name }) => name.toLowerCase());
  return askChecked({ placeHolder: 'The member’s name', ...options }, (text) => {
    const name = checkedName(text);
    if (taken.includes(name.toLowerCase())) {
      throw new Error(`Another member is called ${name}. Choose another name.`);
    }
    return name;
  });
}
