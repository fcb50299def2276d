import * as vscode from 'vscode';
import type { Disposable } from '../../common/emitter';
import { confirm } from '../confirm';
import { inertText } from '../notification-text';
import type { Rooms } from '../rooms/rooms';
import { showError } from '../show-error';
import { offerToIgnore } from './ignore';
import { knotsIn, nameRig, order, rigsIn, shortPath, type LocatedRig } from './rigs';
import type { Target } from './row';

/** Shows the owner the rig's folders and tools, and enables it for just those. */
export async function enableRig(located: LocatedRig, state: vscode.Memento): Promise<void> {
  const { room, rig } = located;
  if (!rig.consent) {
    const text = `The rig ${nameRig(located)} is enabled already.`;
    void vscode.window.showInformationMessage(inertText(text));
    return;
  }
  const { token, tools } = rig.consent;
  const folders = rig.consent.folders.map((folder) => shortPath(rig, folder));
  const isAgreed = await confirm(
    rig.isEnabled
      ? `Let the rig ${nameRig(located)} have what it now asks for?`
      : `Enable the rig ${nameRig(located)}?`,
    'Enable',
    'When a file changes in a folder that it watches, an agent follows the instructions of a ' +
      'knot, and its work is committed. Runs may cost money.',
    `Folders: ${folders.join(', ') || 'none yet'}`,
    `Tools that run without asking: ${tools.join(', ') || 'only what your permission rules allow'}`,
  );
  if (isAgreed) {
    await order(room, { type: 'enableRig', consent: token });
    offerToIgnore(located, state).catch(showError);
    if (!rig.isEnabled && folders.length > 0) {
      sayWhatNext().catch(showError);
    }
  }
}

/** The Rig view starts folded at the foot of the Explorer, where a newcomer would not look. */
async function sayWhatNext(): Promise<void> {
  const text = 'The rig is watching. Save a file in one of its folders to start a run.';
  if (await vscode.window.showInformationMessage(text, 'Show Rig')) {
    await vscode.commands.executeCommand('quipu.rig.focus');
  }
}

/** Tells once of a rig that is not enabled, and each time that an enabled one asks for more. */
export function notifyOfConsent(rooms: Rooms, state: vscode.Memento): Disposable {
  /** The rigs whose present wish for more has been told, by their folders. */
  const asking = new Set<string>();

  function review(located: LocatedRig): void {
    const { rig } = located;
    const key = `rigKnown:${rig.folder}`;
    const isNew = !state.get(key) && knotsIn(rig).length > 0;
    if (isNew) {
      void state.update(key, true);
    }
    if (!rig.consent) {
      asking.delete(rig.folder);
    } else if (rig.isEnabled ? !asking.has(rig.folder) : isNew) {
      asking.add(rig.folder);
      notify(located).catch(showError);
    }
  }

  return rooms.onDidChange(() => rigsIn(rooms).forEach(review));
}

async function notify(located: LocatedRig): Promise<void> {
  const { room, rig } = located;
  const opening = inertText(`The rig ${nameRig(located)}`);
  const choice = rig.isEnabled
    ? vscode.window.showWarningMessage(
        `${opening} asks for more folders or tools, and runs nothing until you have seen them.`,
        'Review...',
      )
    : vscode.window.showInformationMessage(
        `${opening} starts agents when files are saved, but runs nothing until you enable it.`,
        'Enable...',
      );
  if (await choice) {
    const target: Target = { room: room.id, rig: rig.folder };
    await vscode.commands.executeCommand('quipu.rig.enable', target);
  }
}
