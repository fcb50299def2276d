import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import path from 'node:path';
import * as vscode from 'vscode';
import { childEnvironment } from '../environment';

type Viewer = [command: string, ...args: string[]];

const SYSTEM32 = path.join(process.env.SystemRoot ?? 'C:\\Windows', 'System32');

const VIEWERS: Partial<Record<NodeJS.Platform, Viewer[]>> = {
  darwin: [['/usr/bin/open', '-b', 'com.apple.ActivityMonitor']],
  // Through `start`, since Task Manager may ask for elevation.
  win32: [[path.join(SYSTEM32, 'cmd.exe'), '/c', 'start', path.join(SYSTEM32, 'Taskmgr.exe')]],
  linux: [
    ['/usr/bin/gnome-system-monitor'],
    ['/usr/bin/plasma-systemmonitor'],
    ['/usr/bin/mate-system-monitor'],
    ['/usr/bin/xfce4-taskmanager'],
  ],
};

/** In a remote window, the processes are on a machine whose screen the user does not see. */
export function findProcessViewer(): Viewer | undefined {
  const isLocal = vscode.env.remoteName === undefined;
  return isLocal ? VIEWERS[process.platform]?.find(([command]) => existsSync(command)) : undefined;
}

export async function openProcessViewer(): Promise<void> {
  const [command, ...args] = findProcessViewer() ?? [];
  if (command === undefined) {
    throw new Error('This machine has no process viewer that Quipu knows.');
  }
  const viewer = spawn(command, args, { env: childEnvironment(), detached: true, stdio: 'ignore' });
  await once(viewer, 'spawn');
  viewer.unref();
}
