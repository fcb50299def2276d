import { appendFile, lstat, readFile } from 'node:fs/promises';
import path from 'node:path';
import * as vscode from 'vscode';
import { loomLog, queueFolder, rigLog, RUNTIME_FILES, stateFile } from '../../knot/output/layout';
import { realPath } from '../../room/permissions/real-path';
import { childEnvironment } from '../environment';
import { inertText } from '../notification-text';
import { nameRig, type LocatedRig } from './rigs';

/** Offers once to keep what a rig writes as it runs out of git. */
export async function offerToIgnore(located: LocatedRig, state: vscode.Memento): Promise<void> {
  const { folder, name } = located.rig;
  const key = `rigIgnoreOffered:${folder}`;
  if (state.get(key) || !(await isSeenByGit(folder))) {
    return;
  }
  await state.update(key, true);
  const text =
    `The rig ${nameRig(located)} keeps its state, queue and logs in its folder. ` +
    `Add them to ${name}/.gitignore?`;
  if ((await vscode.window.showInformationMessage(inertText(text), 'Add', 'No')) === 'Add') {
    await addLines(path.join(folder, '.gitignore'), RUNTIME_FILES);
  }
}

async function isSeenByGit(rig: string): Promise<boolean> {
  const entry = path.join(queueFolder(rig), 'any.json');
  const samples = [stateFile(rig), entry, rigLog(rig), loomLog(rig, 'any-loom')];
  const { Git } = await import('../../room/rig/git');
  const git = await Git.around(rig, childEnvironment()).catch(() => undefined);
  if (!git) {
    return false;
  }
  const names = samples.map((file) => path.join(realPath(rig), path.relative(rig, file)));
  // It prints a line for each that is ignored, and fails if none is.
  const ignored = await git.run(['check-ignore', '--no-index', '--', ...names]).catch(() => '');
  return ignored.split('\n').filter(Boolean).length < names.length;
}

async function addLines(file: string, lines: string[]): Promise<void> {
  const found = await lstat(file).catch(() => undefined);
  if (found && !found.isFile()) {
    throw new Error(`Cannot add to ${file}: it is a link or a folder, which git does not read.`);
  }
  const text = found ? await readFile(file, 'utf8') : '';
  const end = text.includes('\r\n') ? '\r\n' : '\n';
  const present = text.split(/\r?\n/);
  const added = lines.filter((line) => !present.includes(line)).map((line) => line + end);
  await appendFile(file, (text === '' || text.endsWith('\n') ? '' : end) + added.join(''));
}
