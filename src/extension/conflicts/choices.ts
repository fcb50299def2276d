import type * as vscode from 'vscode';
import { writersOf } from '../../webview/shared/conflict-words';
import { pickText } from '../pick-text';
import { compareDraft, takeDraft } from './actions';
import { excerptOf } from './conflict-text';
import type { OpenConflict } from './open-conflict';
import { writeResolution } from './resolution-editor';

/** An item of a quick pick, or by its label a button of a notification. */
export interface Choice extends vscode.QuickPickItem {
  run(): Promise<void>;
}

export function resolvingChoices(open: OpenConflict, extension: vscode.ExtensionContext): Choice[] {
  const takes = open.conflict.drafts.map((draft) => ({
    label: `Take ${draft.letter}`,
    description: pickText(writersOf(draft) + (draft.isShown ? ', in the file for now' : '')),
    detail: pickText(excerptOf(draft)),
    run: () => takeDraft(open, draft.letter),
  }));
  const own = { label: 'Write my own', run: () => writeResolution(open, extension) };
  return open.conflict.canWrite ? [...takes, own] : takes;
}

export function comparingChoices(open: OpenConflict, extension: vscode.ExtensionContext): Choice[] {
  return open.conflict.drafts
    .filter(({ isShown }) => !isShown)
    .map(({ letter }) => ({
      label: `Compare ${letter}`,
      description: 'with the file as it is for now',
      run: () => compareDraft(open, letter, extension),
    }));
}
