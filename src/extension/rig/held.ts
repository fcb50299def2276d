import * as vscode from 'vscode';
import type { Disposable } from '../../common/emitter';
import { counted } from '../../common/counted';
import { confirm } from '../confirm';
import { clipped, inertText } from '../notification-text';
import type { Rooms } from '../rooms/rooms';
import { showError } from '../show-error';
import { nameRig, order, rigsIn, shortPath, type LocatedRig } from './rigs';

/** Asks once about each burst of changes. Without an answer they stay held, and in the view. */
export function notifyOfHeld(rooms: Rooms): Disposable {
  let asked = new Set<string>();
  return rooms.onDidChange(() => {
    const settled = rigsIn(rooms).filter(({ rig }) => rig.held && !rig.held.isGrowing);
    for (const located of settled.filter(({ rig }) => !asked.has(rig.folder))) {
      notify(located).catch(showError);
    }
    asked = new Set(settled.map(({ rig }) => rig.folder));
  });
}

/** The answer from the view, where a stray click must neither cost runs nor lose changes. */
export async function answerHeld(located: LocatedRig, isAccepted: boolean): Promise<void> {
  const count = located.rig.held?.count ?? 0;
  const verb = isAccepted ? 'Run' : 'Skip';
  const effect = isAccepted
    ? 'Each is a run of every knot that watches the file.'
    : 'No knot runs on these files until they change again.';
  const question = `${verb} ${counted(count, 'held change')}?`;
  if (count > 0 && (await confirm(question, `${verb} All`, effect, listFiles(located)))) {
    await order(located.room, { type: 'answerHeld', count, isAccepted });
  }
}

async function notify(located: LocatedRig): Promise<void> {
  const { room, rig } = located;
  const count = rig.held?.count ?? 0;
  const text =
    `The rig ${nameRig(located)} holds ${counted(count, 'change')} that came at once. ` +
    `Each costs a run: ${listFiles(located)}`;
  const choice = await vscode.window.showWarningMessage(inertText(text), 'Run All', 'Skip All');
  // The view, or another window, may have answered meanwhile.
  if (choice && room.view?.rig?.active?.held) {
    await order(room, { type: 'answerHeld', count, isAccepted: choice === 'Run All' });
  }
}

function listFiles({ rig }: LocatedRig): string {
  return clipped(rig.held?.files.map((file) => shortPath(rig, file)).join(', ') ?? '');
}
