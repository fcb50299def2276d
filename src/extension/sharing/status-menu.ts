import * as vscode from 'vscode';
import { offer, separator, type Choice } from '../choices';
import { pickText } from '../pick-text';
import { sharingCommandsFor, type SharingCommand } from './applies';
import { perform, type FolderSharing } from './folder-sharing';
import { standingOf } from './standing';
import { grouped } from './wording';

/** What a click on the status item offers. */
export async function showStatus({ room, warnings }: FolderSharing): Promise<void> {
  const { view } = room;
  const count = warnings.count(room);
  const standing = standingOf(view, count);
  if (!standing) {
    return perform('shareRoom', { room });
  }
  const commands = sharingCommandsFor(view, count);
  const choice = (command: SharingCommand, label: string, detail?: string): Choice[] =>
    commands.includes(command)
      ? [{ label, detail: detail && pickText(detail), run: () => perform(command, { room }) }]
      : [];
  const { sharing, members } = view ?? {};
  const reason = sharing && 'reason' in sharing ? sharing.reason : undefined;
  const choices = [
    ...choice('shareRoom', '$(key) Enter the Database URL...', reason),
    ...choice('syncNow', '$(sync) Sync Now', reason),
    ...choice('showSharingReport', '$(report) Show Report'),
    ...choice('dismissSharingWarnings', '$(check) Dismiss Warnings'),
    separator(),
    ...choice('showMembers', '$(organization) Show Members'),
    ...choice('admitMember', '$(person-add) Admit Member...'),
    {
      label: '$(copy) Copy My Fingerprint',
      description: members && grouped(members.me.home),
      run: () => vscode.commands.executeCommand('quipu.copyFingerprint'),
    },
    separator(),
    ...choice('changeDatabaseUrl', '$(key) Change Database URL...'),
    ...choice('stopSharing', '$(debug-disconnect) Stop Sharing...'),
  ];
  const title = pickText(`${standing.room}: ${standing.summary}`);
  await offer(choices, { title, placeHolder: 'What do you want to do?' });
}
