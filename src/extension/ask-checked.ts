// Input boxes that take no text until a check has passed it.
import * as vscode from 'vscode';
import { messageOf } from '../common/errors';
import { inertText } from './notification-text';

interface Question {
  title: string;
  placeholder: string;
  prompt: string;
  value?: string;
  password?: boolean;
  button?: vscode.QuickInputButton & { run: () => unknown };
}

/** `check` runs at each key. It tidies the text, or throws what is wrong with it. */
export async function askChecked(
  { prompt = '', ...options }: vscode.InputBoxOptions,
  check: (text: string) => string,
): Promise<string | undefined> {
  function validateInput(text: string): string | undefined {
    try {
      check(text);
      return undefined;
    } catch (error) {
      return inertText(messageOf(error));
    }
  }

  const text = await vscode.window.showInputBox({
    ...options,
    prompt: inertText(prompt),
    ignoreFocusOut: true,
    validateInput,
  });
  return text === undefined ? undefined : check(text);
}

/** For a check that is too slow for each key, or that acts. The box stays open, and shows why it failed. */
export function askUntilTaken<Checked>(
  { button, ...texts }: Question,
  check: (text: string) => Promise<Checked>,
): Promise<Checked | undefined> {
  const box = Object.assign(vscode.window.createInputBox(), texts);
  const hidden = new AbortController();
  box.ignoreFocusOut = true;
  box.buttons = button ? [button] : [];

  return new Promise((resolve) => {
    async function accept(): Promise<void> {
      box.busy = true;
      try {
        resolve(await check(box.value));
        box.hide();
      } catch (error) {
        if (!hidden.signal.aborted) {
          box.validationMessage = inertText(messageOf(error));
          box.busy = false;
        }
      }
    }

    box.onDidAccept(() => void (box.busy || accept()));
    box.onDidChangeValue(() => (box.validationMessage = undefined));
    box.onDidTriggerButton(() => void button?.run());
    box.onDidHide(() => {
      hidden.abort();
      box.dispose();
      resolve(undefined);
    });
    box.show();
  });
}

/** The same with the text masked. */
export function askSecret<Checked>(
  question: Question,
  check: (secret: string) => Promise<Checked>,
): Promise<Checked | undefined> {
  return askUntilTaken({ ...question, password: true }, check);
}
