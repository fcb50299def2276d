import path from 'node:path';
import * as vscode from 'vscode';
import { counted } from '../../common/counted';
import {
  compareSkills,
  differingSkills,
  projectSkillFolders,
  userSkillFolders,
  writeSkills,
} from '../../knot/skills';
import { inertText } from '../notification-text';
import { pickText } from '../pick-text';
import { projectRoots } from './places';

const REPLACE = 'Replace';
const KEEP = 'Keep Mine';

/** `source` is the folder of skills that comes with the extension. */
export async function installSkills(source: string): Promise<void> {
  const folders = await pickFolders();
  if (folders === undefined) {
    return;
  }
  const copies = compareSkills(source, folders);
  const different = differingSkills(copies);
  const answer = different.length > 0 ? await askToReplace(different, folders) : KEEP;
  if (answer === undefined) {
    return;
  }
  const written = writeSkills(copies, { replaces: answer === REPLACE });
  const places = folders.join(' and ');
  const message =
    written.length > 0
      ? `Installed ${counted(written.length, 'rig skill')} in ${places}.`
      : `${places} have all the rig skills already.`;
  void vscode.window.showInformationMessage(inertText(message));
}

async function pickFolders(): Promise<string[] | undefined> {
  const items = [
    ...projectRoots().map((root) => ({
      label: `For ${pickText(path.basename(root))}`,
      folders: projectSkillFolders(root),
    })),
    { label: 'For all my projects', folders: userSkillFolders(process.env) },
  ].map((item) => ({ ...item, detail: pickText(item.folders.join(' and ')) }));
  const placeHolder = 'Where should agents find the skills for making and reading rigs?';
  return (await vscode.window.showQuickPick(items, { placeHolder }))?.folders;
}

function askToReplace(names: string[], folders: string[]): Thenable<string | undefined> {
  const detail = `${folders.join(' or ')} has a different version of ${names.join(', ')}.`;
  return vscode.window.showWarningMessage(
    `Replace ${counted(names.length, 'skill')} with Quipu’s?`,
    { modal: true, detail: inertText(detail) },
    KEEP,
    REPLACE,
  );
}
