import * as vscode from 'vscode';
import { BotAccount } from '../../discord/setup/account';
import { PORTAL_URL } from '../../discord/setup/advice';
import { askSecret } from '../ask-checked';
import { openLink } from './open-link';

/** Stays open until Discord accepts the token, or the user gives up. */
export function askToken(title: string, apiUrl?: string): Promise<BotAccount | undefined> {
  const question = {
    title,
    placeholder: 'The bot’s token',
    prompt:
      'In Discord’s Developer Portal, open or create an application. On its Bot page, turn on ' +
      'Message Content Intent and choose Reset Token. The token is kept in secret storage.',
    button: {
      iconPath: new vscode.ThemeIcon('link-external'),
      tooltip: 'Open the Developer Portal',
      run: () => openLink(PORTAL_URL),
    },
  };
  return askSecret(question, (token) => BotAccount.open({ token, apiUrl }));
}
