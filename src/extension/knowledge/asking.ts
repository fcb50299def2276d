import * as vscode from 'vscode';
import { counted } from '../../common/counted';
import { descendantsOf, faultIn, isInForce, type Note } from '../../ledger/knowledge/note';
import { LIMITS } from '../../ledger/knowledge/patches';
import { inertText } from '../notification-text';
import { pickText } from '../pick-text';
import { labelOf, summarize, traitsOf } from './item';

/** Asks even if there is only one, since the next step does not say which it is. */
export async function pickNote(
  notes: Note[],
  trait: string,
  placeHolder: string,
): Promise<Note | undefined> {
  const items = notes
    .filter((note) => traitsOf(note).includes(trait))
    .reverse()
    .map((note) => ({
      label: pickText(labelOf(note)),
      description: pickText(`${summarize(note)} · ${note.id}`),
      note,
    }));
  if (items.length === 0) {
    throw new Error('There is no note that this applies to.');
  }
  return (await vscode.window.showQuickPick(items, { placeHolder, matchOnDescription: true }))
    ?.note;
}

/** The room checks the texts too, but by then what was typed would be gone. */
export async function askForNote(
  notes: Note[],
  parents: Note[],
): Promise<{ body: string; key: string } | undefined> {
  const title = parents.length > 0 ? 'Add Derived Note' : 'Add Note';
  const sources = parents.map((note) => `“${labelOf(note)}”`).join(', ');
  const body = await vscode.window.showInputBox({
    title: `${title} (1/2)`,
    placeHolder: 'A fact that every agent of this folder should know',
    prompt: inertText(
      sources ? `It goes stale with ${sources}.` : 'Agents get it with their next prompt.',
    ),
    ignoreFocusOut: true,
    validateInput: (text) => faultIn(text, 'A note', LIMITS.body),
  });
  if (body === undefined) {
    return undefined;
  }
  const key = await vscode.window.showInputBox({
    title: `${title} (2/2)`,
    placeHolder: 'A key, such as test-command (optional)',
    prompt: 'A later note under the same key replaces this one.',
    ignoreFocusOut: true,
    validateInput: (text) =>
      text.trim() === ''
        ? undefined
        : (faultIn(text, 'A key', LIMITS.key) ?? noticeOfKey(notes, text)),
  });
  return key === undefined ? undefined : { body, key };
}

export function askForBody(key: string): Thenable<string | undefined> {
  return vscode.window.showInputBox({
    title: 'Add Note',
    placeHolder: 'What is true',
    prompt: inertText(`It replaces every note under “${key}”.`),
    ignoreFocusOut: true,
    validateInput: (text) => faultIn(text, 'A note', LIMITS.body),
  });
}

export function askForReason(notes: Note[], note: Note): Thenable<string | undefined> {
  const count = descendantsOf(notes, note.id).length;
  const others = count > 0 ? ` and ${counted(count, 'note')} derived from it` : '';
  return vscode.window.showInputBox({
    title: 'Invalidate Note',
    placeHolder: 'Why is it wrong?',
    prompt: inertText(`“${labelOf(note)}”${others} will be stale for good. Agents are told why.`),
    ignoreFocusOut: true,
    validateInput: (text) => faultIn(text, 'A reason', LIMITS.reason),
  });
}

function noticeOfKey(notes: Note[], key: string): vscode.InputBoxValidationMessage | undefined {
  const taken = notes.filter((note) => note.key === key.trim() && isInForce(note));
  const labels = taken.map((note) => `“${labelOf(note)}”`).join(', ');
  const isMembers = taken.some(({ author }) => author.member !== undefined);
  const message = inertText(
    `It replaces ${labels}${isMembers ? ', unless that outranks you' : ''}.`,
  );
  return taken.length > 0
    ? { message, severity: vscode.InputBoxValidationSeverity.Info }
    : undefined;
}
