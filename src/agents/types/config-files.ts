// A look at an agent's own configuration. Its faults are the agent's to report, so what cannot be
// read counts as empty.
import { readdirSync, readFileSync, statSync } from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { parse } from 'jsonc-parser';
import { isObject } from '../json';

export function readConfig(file: string): Record<string, unknown> {
  try {
    // Reading a device or a pipe, to which a repository can link, would never end.
    return statSync(file).isFile() ? parseConfig(readFileSync(file, 'utf8')) : {};
  } catch {
    return {};
  }
}

export function parseConfig(text: string): Record<string, unknown> {
  const config: unknown = parse(text, [], { allowTrailingComma: true });
  return isObject(config) ? config : {};
}

export function namesIn(folder: string, { recursive = false } = {}): string[] {
  try {
    return readdirSync(folder, { recursive, encoding: 'utf8' });
  } catch {
    return [];
  }
}

/** The folder and those above it, up to the root of its repository if it is in one. */
export function projectFolders(folder: string): string[] {
  const parent = path.dirname(folder);
  const isTop = parent === folder || namesIn(folder).includes('.git');
  return isTop ? [folder] : [folder, ...projectFolders(parent)];
}

export function homeOf(env: NodeJS.ProcessEnv): string {
  return (process.platform === 'win32' ? env.USERPROFILE : env.HOME) ?? os.homedir();
}
