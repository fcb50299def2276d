import * as vscode from 'vscode';
import { messageOf } from '../common/errors';
import { inertText } from './notification-text';

export interface SecretQuestion {
  title: string;
  placeholder: string;
  prompt: string;
  value?: string;
  button?: vscode.QuickInputButton & { run: () => unknown };
}

/** A masked box that stays open, and shows why, until `check` takes the text or the user gives up. */
export function askSecret<Checked>(
  { button, ...texts }: SecretQuestion,
  check: (secret: string) => Promise<Checked>,
): Promise<Checked | undefined> {
  const box = Object.assign(vscode.window.createInputBox(), texts);
  const hidden = new AbortController();
  box.password = true;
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
