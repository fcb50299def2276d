import * as vscode from 'vscode';
import { messageOf } from '../common/errors';
import { HOME_SETTING, quipuHome } from '../room/home';
import { onDidChangeSetting, readUserSetting } from './libraries/user-setting';
import { inertText } from './notification-text';

const RELOAD = 'Reload Window';

/** Where this window keeps its data until it is reloaded. Its terminals are told the same. */
export function chooseHome({
  environmentVariableCollection: terminals,
  subscriptions,
}: vscode.ExtensionContext): string {
  const home = homeBySettings();
  if (home === quipuHome(process.env)) {
    terminals.delete('QUIPU_HOME');
  } else {
    terminals.replace('QUIPU_HOME', home);
  }
  subscriptions.push(onDidChangeSetting(HOME_SETTING, () => void offerReload(home)));
  return home;
}

function homeBySettings(): string {
  try {
    return quipuHome(process.env, readUserSetting(HOME_SETTING));
  } catch (error) {
    const usual = quipuHome(process.env);
    void vscode.window.showErrorMessage(inertText(`${messageOf(error)} Quipu goes by ${usual}.`));
    return usual;
  }
}

async function offerReload(present: string): Promise<void> {
  if (process.env.QUIPU_HOME) {
    const text = `The variable QUIPU_HOME comes before this setting, so the data stays in ${present}.`;
    await vscode.window.showWarningMessage(inertText(text));
    return;
  }
  const next = homeBySettings();
  const text =
    `After a reload, Quipu keeps its data in ${next}. Nothing is moved for you: ` +
    `to take your rooms along, close the editor and move ${present} there.`;
  if (next !== present && (await vscode.window.showInformationMessage(inertText(text), RELOAD))) {
    await vscode.commands.executeCommand('workbench.action.reloadWindow');
  }
}
