import * as vscode from 'vscode';
import type { Shortcut } from '../../webview/protocol';
import { openSettings } from '../show-error';

export async function runShortcut(shortcut: Shortcut): Promise<void> {
  switch (shortcut) {
    case 'openSettings':
      return openSettings();
    case 'openFolder':
      return vscode.commands.executeCommand('vscode.openFolder');
    default:
      return vscode.commands.executeCommand(`quipu.${shortcut}`);
  }
}
