import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import * as vscode from 'vscode';
import { existingFolder } from '../../room/team/details';
import { childEnvironment, createTerminal } from '../environment';
import { pickText } from '../pick-text';
import type { LocatedAgent } from '../rooms/agents';

interface Opener extends vscode.QuickPickItem {
  open: (folder: vscode.Uri) => unknown;
}

const { executeCommand } = vscode.commands;
const FILE_MANAGERS: Partial<Record<NodeJS.Platform, string>> = {
  darwin: 'Finder',
  win32: 'File Explorer',
};

/** Opens the agent's folder in one of the programs that this machine has. */
export async function openIn({ agent }: LocatedAgent): Promise<void> {
  const folder = vscode.Uri.file(existingFolder(agent.folder));
  const picked = await vscode.window.showQuickPick(
    [...editorOpeners(), ...systemOpeners(), ...otherEditors()],
    { placeHolder: `Open ${pickText(agent.folder)} in` },
  );
  await picked?.open(folder);
}

function editorOpeners(): Opener[] {
  return [
    {
      label: 'New Window',
      iconPath: new vscode.ThemeIcon('empty-window'),
      open: (folder) => executeCommand('vscode.openFolder', folder, { forceNewWindow: true }),
    },
    {
      label: 'Integrated Terminal',
      iconPath: new vscode.ThemeIcon('terminal'),
      open: (folder) => createTerminal({ cwd: folder }).show(),
    },
  ];
}

/** VS Code has these commands only for a folder on the machine that shows the window. */
function systemOpeners(): Opener[] {
  if (vscode.env.remoteName !== undefined) {
    return [];
  }
  return [
    {
      label: FILE_MANAGERS[process.platform] ?? 'File Manager',
      iconPath: new vscode.ThemeIcon('folder-opened'),
      open: (folder) => executeCommand('revealFileInOS', folder),
    },
    {
      label: 'External Terminal',
      iconPath: new vscode.ThemeIcon('terminal'),
      open: (folder) => executeCommand('openInTerminal', folder),
    },
  ];
}

function otherEditors(): Opener[] {
  const iconPath = new vscode.ThemeIcon('link-external');
  const zed = [...inApplications('Zed.app/Contents/MacOS/cli'), ...zedPrograms()].find(existsSync);
  const xcode = inApplications('Xcode.app').find(existsSync);
  const openers: Opener[] = [];
  if (zed !== undefined) {
    openers.push({ label: 'Zed', iconPath, open: ({ fsPath }) => launch(zed, '--new', fsPath) });
  }
  if (xcode !== undefined) {
    const open: Opener['open'] = ({ fsPath }) => launch('/usr/bin/open', '-a', xcode, fsPath);
    openers.push({ label: 'Xcode', iconPath, open });
  }
  return openers;
}

function inApplications(name: string): string[] {
  const roots = process.platform === 'darwin' ? ['/', os.homedir()] : [];
  return roots.map((root) => path.join(root, 'Applications', name));
}

/** The `zed` in an sbin folder is a daemon of ZFS, which is why some packages say `zeditor`. */
function zedPrograms(): string[] {
  const names = process.platform === 'win32' ? ['zed.exe'] : ['zeditor', 'zed'];
  const searchPath = (process.env.PATH ?? '').split(path.delimiter);
  const folders = [...searchPath, path.join(os.homedir(), '.local', 'bin')].filter(
    (folder) => path.isAbsolute(folder) && path.basename(folder) !== 'sbin',
  );
  return names.flatMap((name) => folders.map((folder) => path.join(folder, name)));
}

async function launch(program: string, ...args: string[]): Promise<void> {
  const env = { ...childEnvironment(), ELECTRON_RUN_AS_NODE: undefined };
  const child = spawn(program, args, { env, detached: true, stdio: 'ignore' });
  await once(child, 'spawn');
  child.unref();
}
