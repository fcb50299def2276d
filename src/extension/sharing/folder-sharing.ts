import * as vscode from 'vscode';
import type { MembersView } from '../../room/members/views';
import type { FolderRoom } from '../rooms/folder-room';
import type { Accesses } from './accesses';
import type { SharingCommand } from './applies';
import type { Warnings } from './warnings';
import { founderName } from './wording';

/** What a command works on. A row of the agent list is one. */
export interface Target {
  room: FolderRoom;
  /** The member that it is about, if that is chosen already. */
  peer?: { home: string };
}

export interface FolderSharing extends Target {
  accesses: Accesses;
  warnings: Warnings;
  extension: vscode.ExtensionContext;
}

export async function perform(command: SharingCommand, { room, peer }: Target): Promise<void> {
  await vscode.commands.executeCommand(`quipu.${command}`, { room, peer });
}

export function membersOf({ view, folder }: FolderRoom): MembersView {
  if (!view?.members) {
    throw new Error(`${folder.name} is not shared. Run "Quipu: Share Room...".`);
  }
  return view.members;
}

/** Refuses anyone else before the first question. */
export function foundersView(room: FolderRoom): MembersView {
  const members = membersOf(room);
  if (members.me.standing !== 'founder') {
    throw new Error(`Only ${founderName(members)}, the founder, can change the members.`);
  }
  return members;
}
