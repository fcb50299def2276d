import * as vscode from 'vscode';
import { counted } from '../../common/counted';
import { realPath } from '../../room/permissions/real-path';
import { confirm } from '../confirm';
import { inertText } from '../notification-text';
import { unsavedDocuments } from '../unsaved';
import { pathsIn, type Plan } from './plan';
import { describeCautions, describeLeft, describeTarget } from './wording';

const REPLACES =
  'They do not merge with the lines here, and take their place. The ledger keeps your lines.';

/** Asks only if the plan does more, or less, than its diff shows. */
export async function passWarnings(plan: Plan): Promise<boolean> {
  const { target, files, left } = plan;
  const paths = files.map(({ path }) => path);
  const paragraphs = [
    ...(target.replaces ? [REPLACES] : []),
    ...describeCautions(plan),
    ...(left.length > 0 ? [`Left out: ${counted(left.length, 'change')}.`] : []),
    ...describeLeft(plan),
  ];
  const unlessReplacing = left.length > 0 ? 'Take the Rest' : 'Take';
  const button = target.replaces ? 'Replace My Lines' : unlessReplacing;
  const question = `Take ${describeTarget(target, paths)}?`;
  return paragraphs.length === 0 || confirm(question, button, ...paragraphs);
}

export function confirmDismissal(plan: Plan): Promise<boolean> {
  return confirm(
    `Dismiss ${describeTarget(plan.target, pathsIn(plan))}?`,
    'Dismiss',
    'They will not be offered here again, but later changes will. Nobody’s files change.',
  );
}

/** For a plan that would write no file. Answers whether the owner wants to dismiss it. */
export async function explainNothing({ target, left }: Plan): Promise<boolean> {
  const subject = describeTarget(target);
  if (left.length === 0) {
    void vscode.window.showInformationMessage(inertText(`${subject} are no longer on offer.`));
    return false;
  }
  const reasons = new Set(left.map(({ reason }) => reason));
  const text = inertText([`${subject} cannot be taken.`, ...reasons].join(' '));
  return (await vscode.window.showWarningMessage(text, 'Dismiss...')) !== undefined;
}

export function unsavedIn({ files }: Plan): vscode.TextDocument[] {
  const due = new Set(files.map(({ file }) => file));
  return unsavedDocuments().filter(({ uri }) => due.has(realPath(uri.fsPath)));
}

/** A plan is made from the files as they are saved. Answers whether they now are. */
export async function askToSave(documents: vscode.TextDocument[]): Promise<boolean> {
  const names = documents.map(({ uri }) => vscode.workspace.asRelativePath(uri)).join(', ');
  const isAgreed = await confirm(
    `You have unsaved typing in ${names}.`,
    'Save and Review',
    'Nothing was taken. Save first, to see what the offer makes of your text.',
  );
  if (isAgreed && (await Promise.all(documents.map((each) => each.save()))).includes(false)) {
    throw new Error(`Nothing was taken: VS Code could not save ${names}.`);
  }
  return isAgreed;
}
