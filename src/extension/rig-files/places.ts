import os from 'node:os';
import path from 'node:path';
import * as vscode from 'vscode';
import type { RigPlace } from '../../knot/format/definitions';
import { findRigs } from '../../knot/format/find-rigs';
import { pathBelow } from '../../policy/path-below';

export const RIG_GLOB = '**/{rig,*-rig}';

const DEFINITION = /^(rig|[^/]*-rig)(?:\/(models\.yml|profiles|[^/]*-loom)(?:\/[^/]+\.md)?)?$/;

/** A file or folder that is part of a rig's definition. What a rig writes as it runs is not. */
export interface RigFile {
  place: RigPlace;
  isProfile: boolean;
}

export function rigFileAt(uri: vscode.Uri): RigFile | undefined {
  const root = uri.scheme === 'file' && vscode.workspace.getWorkspaceFolder(uri)?.uri.fsPath;
  const [, rig, part] = DEFINITION.exec((root && pathBelow(root, uri.fsPath)) || '') ?? [];
  return root && rig
    ? { place: placeOf(path.join(root, rig)), isProfile: part === 'profiles' }
    : undefined;
}

export function placeOf(folder: string): RigPlace {
  return { root: path.dirname(folder), folder, userHome: os.homedir() };
}

export function rigsIn(root: string): RigPlace[] {
  return findRigs(root).map((name) => placeOf(path.join(root, name)));
}

/** The folders of this window that are on disk. */
export function projectRoots(): string[] {
  const folders = vscode.workspace.workspaceFolders ?? [];
  return folders.filter(({ uri }) => uri.scheme === 'file').map(({ uri }) => uri.fsPath);
}
