import * as vscode from 'vscode';
import { messageOf } from '../../common/errors';
import type { AgentDetails } from '../../ledger/agent';
import { absoluteFolder, isFolder } from '../agent-editor/folders';
import type { AgentForms } from '../agent-editor/forms';
import { confirm } from '../confirm';
import { dotted } from '../dotted';
import { previewOf, problemActions, type Action } from '../libraries/menus';
import { inertText } from '../notification-text';
import { pickText } from '../pick-text';
import type { FolderRoom } from '../rooms/folder-room';
import { deleteEntry, readBench } from './library';

const EDIT = { iconPath: new vscode.ThemeIcon('edit'), tooltip: 'Edit Entry' };
const DELETE = { iconPath: new vscode.ThemeIcon('trash'), tooltip: 'Delete Entry' };

interface Row extends Action {
  press?: (button: vscode.QuickInputButton) => Promise<void>;
}

export async function newFromBench(room: FolderRoom, forms: AgentForms): Promise<void> {
  const { entries, problems } = readBench();
  if (entries.length + problems.length === 0) {
    void vscode.window.showInformationMessage(
      'The bench is empty. Choose “Save Agent to Bench” in the menu of an agent.',
    );
    return;
  }
  const rows = entries.map((entry): Row => ({
    ...describe(room, entry),
    buttons: [EDIT, DELETE],
    run: () => deploy(room, entry, forms),
    press: (button) =>
      button === EDIT ? forms.open(room, { kind: 'bench', entry }, entry) : remove(entry),
  }));
  const act = await pickAction([...rows, ...problemActions(problems)]);
  await act?.();
}

function describe(room: FolderRoom, entry: AgentDetails): vscode.QuickPickItem {
  const folder = absoluteFolder(room, entry.folder);
  const warning = isFolder(folder) ? '' : '$(warning) The folder is gone: ';
  const facts = [entry.type, entry.persona, entry.description];
  return {
    label: pickText(entry.name),
    description: previewOf(dotted(...facts)),
    detail: warning + pickText(folder),
  };
}

/** What the user has asked for, by a row or by one of its buttons. */
function pickAction(rows: Row[]): Promise<(() => unknown) | undefined> {
  const pick = vscode.window.createQuickPick<Row>();
  pick.title = 'Bench';
  pick.placeholder = 'Choose an agent to add. Tab reaches its Edit and Delete buttons.';
  pick.matchOnDescription = true;
  pick.matchOnDetail = true;
  pick.items = rows;
  return new Promise<(() => unknown) | undefined>((resolve) => {
    pick.onDidAccept(() => {
      const [row] = pick.selectedItems;
      if (row) {
        resolve(row.run);
      }
    });
    pick.onDidTriggerItemButton(({ item, button }) => resolve(() => item.press?.(button)));
    pick.onDidHide(() => resolve(undefined));
    pick.show();
  }).finally(() => pick.dispose());
}

async function deploy(room: FolderRoom, entry: AgentDetails, forms: AgentForms): Promise<void> {
  const client = await room.open();
  const details = { ...entry, folder: absoluteFolder(room, entry.folder) };
  let agent: string;
  try {
    ({ agent } = await client.run({ type: 'addAgent', details }));
  } catch (error) {
    const mend = isFolder(details.folder) ? 'Change and Add...' : 'Use Another Folder...';
    const message = inertText(`Cannot add ${entry.name} from the bench. ${messageOf(error)}`);
    const choice = await vscode.window.showErrorMessage(message, mend, 'Delete Entry...');
    if (choice) {
      await (choice === mend ? forms.open(room, { kind: 'new' }, entry) : remove(entry));
    }
    return;
  }
  await vscode.commands.executeCommand('quipu.revealAgent', { room: room.id, agent });
}

async function remove(entry: AgentDetails): Promise<void> {
  if (await confirm(`Delete ${entry.name} from the bench?`, 'Delete')) {
    await deleteEntry(entry);
  }
}
