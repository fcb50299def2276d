import * as vscode from 'vscode';
import { writersOf } from '../../webview/shared/conflict-words';
import { describePlace } from '../../webview/shared/file-place';
import { pickText } from '../pick-text';
import type { Rooms } from '../rooms/rooms';
import { comparingChoices, resolvingChoices } from './choices';
import { conflictsIn } from './open-conflict';

/** Lists the window's conflicts, and then the ways to resolve the chosen one. */
export async function pickConflict(
  rooms: Rooms,
  extension: vscode.ExtensionContext,
): Promise<void> {
  await rooms.opened();
  const items = conflictsIn(rooms).map((open) => ({
    label: pickText(describePlace(open.conflict)),
    description: pickText(open.conflict.drafts.map(writersOf).join(' ↔ ')),
    detail: rooms.all.length > 1 ? pickText(open.room.folder.name) : undefined,
    open,
  }));
  if (items.length === 0) {
    void vscode.window.showInformationMessage('No drafts are in conflict.');
    return;
  }
  const picked = await vscode.window.showQuickPick(items, {
    placeHolder: 'Which conflict do you want to resolve?',
    matchOnDescription: true,
  });
  if (picked) {
    const { open, label } = picked;
    const choices = [...resolvingChoices(open, extension), ...comparingChoices(open, extension)];
    const placeHolder = `What should stand at ${label}?`;
    const choice = await vscode.window.showQuickPick(choices, { placeHolder });
    await choice?.run();
  }
}
