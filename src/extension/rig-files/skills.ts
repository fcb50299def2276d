import { mkdir, readFile, writeFile } from 'node:fs/promises';
import os from 'node:os';
import path from 'node:path';
import * as vscode from 'vscode';
import { counted } from '../../common/counted';
import { codeOf } from '../../common/errors';
import { foldersIn } from '../../knot/format/find-rigs';
import { inertText } from '../notification-text';
import { pickText } from '../permissions/pick-text';
import { projectRoots } from './places';

const SKILLS = path.join('.agents', 'skills');
const FILE = 'SKILL.md';
const REPLACE = 'Replace';
const KEEP = 'Keep Mine';

interface Copy {
  name: string;
  file: string;
  text: string;
  state: 'absent' | 'same' | 'different';
}

/** `source` is the folder of skills that comes with the extension. */
export async function installSkills(source: string): Promise<void> {
  const target = await pickTarget();
  if (target === undefined) {
    return;
  }
  const copies = await Promise.all(foldersIn(source).map((name) => compare(name, source, target)));
  const different = copies.filter(({ state }) => state === 'different');
  const answer = different.length > 0 ? await askToReplace(different, target) : KEEP;
  if (answer === undefined) {
    return;
  }
  const due = copies.filter(
    ({ state }) => state === 'absent' || (state === 'different' && answer === REPLACE),
  );
  for (const { file, text } of due) {
    await mkdir(path.dirname(file), { recursive: true });
    await writeFile(file, text);
  }
  const message =
    due.length > 0
      ? `Installed ${counted(due.length, 'rig skill')} in ${target}.`
      : `${target} has all the rig skills already.`;
  void vscode.window.showInformationMessage(inertText(message));
}

async function pickTarget(): Promise<string | undefined> {
  const items = [
    ...projectRoots().map((root) => ({ label: `For ${pickText(path.basename(root))}`, root })),
    { label: 'For all my projects', root: os.homedir() },
  ].map(({ label, root }) => {
    const target = path.join(root, SKILLS);
    return { label, description: pickText(target), target };
  });
  const placeHolder = 'Where should agents find the skills for making and reading rigs?';
  return (await vscode.window.showQuickPick(items, { placeHolder }))?.target;
}

async function compare(name: string, source: string, target: string): Promise<Copy> {
  const text = await readFile(path.join(source, name, FILE), 'utf8');
  const file = path.join(target, name, FILE);
  try {
    // Git may have changed the line endings.
    const isSame = (await readFile(file, 'utf8')).replaceAll('\r\n', '\n') === text;
    return { name, file, text, state: isSame ? 'same' : 'different' };
  } catch (error) {
    if (codeOf(error) !== 'ENOENT') {
      throw error;
    }
    return { name, file, text, state: 'absent' };
  }
}

function askToReplace(different: Copy[], target: string): Thenable<string | undefined> {
  const names = different.map(({ name }) => name).join(', ');
  return vscode.window.showWarningMessage(
    `Replace ${counted(different.length, 'skill')} with Quipu’s?`,
    { modal: true, detail: inertText(`${target} has a different version of ${names}.`) },
    KEEP,
    REPLACE,
  );
}
