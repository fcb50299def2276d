import { existsSync } from 'node:fs';
import * as vscode from 'vscode';
import { counted } from '../../common/counted';
import { confirm } from '../confirm';
import { inertText } from '../notification-text';
import { pickOne } from '../pick-one';
import { pickText } from '../pick-text';
import { openFile } from '../reading/open-file';
import type { FolderRoom } from '../rooms/folder-room';
import { chooseKnot } from './choose';
import { nameRig, order, uriInWindow, type LocatedRig } from './rigs';
import type { Target } from './row';

export async function switchRig(rooms: FolderRoom[], target: Target | undefined): Promise<void> {
  const candidates = rooms.filter(({ id }) => id === (target?.room ?? id));
  if (candidates.length === 0) {
    throw new Error('No folder of this window has a rig: a folder named “rig” or “*-rig”.');
  }
  const room = await pickOne(candidates, 'In which folder?', ({ folder }) => [folder.name, '']);
  if (!room) {
    return;
  }
  await order(room, { type: 'loadRig' });
  const { names = [], active } = room.view?.rig ?? {};
  const items = names.map((name) => {
    return { name, label: pickText(name), description: name === active?.name ? 'in use' : '' };
  });
  const chosen = await vscode.window.showQuickPick(items, { placeHolder: 'Which rig?' });
  if (chosen) {
    await order(room, { type: 'loadRig', name: chosen.name });
  }
}

export async function cancelAll(located: LocatedRig): Promise<void> {
  const { room, rig } = located;
  const question = `Cancel ${counted(rig.queueLength, 'run')} of the rig ${nameRig(located)}?`;
  const effect = 'What is running stops, and the queue is emptied.';
  if (await confirm(question, 'Cancel Runs', effect)) {
    await order(room, { type: 'cancelRuns' });
  }
}

export async function openTieOff(located: LocatedRig, target: Target | undefined): Promise<void> {
  const knot = await chooseKnot(located, target);
  if (knot && existsSync(knot.tieOff)) {
    // The latest reply is the last, and the editor clamps a line to its document.
    await openAt(located.room, knot.tieOff, 2 ** 30);
  } else if (knot) {
    const text = `${knot.id} has no tie-off yet. Its first run writes one.`;
    void vscode.window.showInformationMessage(inertText(text));
  }
}

export function openAt(room: FolderRoom, file: string, line?: number): Promise<void> {
  return openFile({ path: uriInWindow(room, file).fsPath, line }, room.folder);
}
