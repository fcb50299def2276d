import * as vscode from 'vscode';
import { messageOf } from '../../common/errors';
import { BotAccount } from '../../discord/setup/account';
import { PORTAL_URL } from '../../discord/setup/advice';
import { inertText } from '../notification-text';
import { openLink } from './open-link';

/** Stays open until Discord accepts the token, or the user gives up. */
export function askToken(title: string, apiUrl?: string): Promise<BotAccount | undefined> {
  const box = vscode.window.createInputBox();
  const hidden = new AbortController();
  box.title = title;
  box.password = true;
  box.ignoreFocusOut = true;
  box.placeholder = 'The bot’s token';
  box.prompt =
    'In Discord’s Developer Portal, open or create an application. On its Bot page, turn on ' +
    'Message Content Intent and choose Reset Token. The token is kept in secret storage.';
  box.buttons = [
    { iconPath: new vscode.ThemeIcon('link-external'), tooltip: 'Open the Developer Portal' },
  ];

  return new Promise((resolve) => {
    async function accept(): Promise<void> {
      box.busy = true;
      try {
        resolve(await BotAccount.open({ token: box.value, apiUrl }));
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
    box.onDidTriggerButton(() => void openLink(PORTAL_URL));
    box.onDidHide(() => {
      hidden.abort();
      box.dispose();
      resolve(undefined);
    });
    box.show();
  });
}
