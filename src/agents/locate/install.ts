import { existsSync } from 'node:fs';
import { mkdir, mkdtemp, readdir, rename, rm, stat, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { findProgram } from './find';
import { npmInstall } from './npm';

/** An npm package at an exact version. */
export interface Pin {
  package: string;
  version: string;
}

export interface InstallOptions {
  /** The folder that holds all installed packages. */
  installs: string;
  /** The folder where running process trees are noted. */
  notes: string;
  env: NodeJS.ProcessEnv;
  signal: AbortSignal;
  onProgress: (line: string) => void;
}

const PARTIAL = '.partial-';
const ABANDONED_AFTER_MS = 24 * 60 * 60 * 1000;
const REMOVE = { recursive: true, force: true, maxRetries: 3 };

/** Where a pin's programs are. The folder exists only once the install is whole. */
export function installedBinFolder(installs: string, pin: Pin): string {
  return binFolderOf(folderOf(installs, pin));
}

/**
 * Installs into a folder aside and renames it into place. So a failed or cancelled install leaves
 * nothing that looks installed, and of two at once the first to finish is kept.
 */
export async function installPackage(pin: Pin, options: InstallOptions): Promise<void> {
  const { installs, env, signal } = options;
  const name = `${pin.package}@${pin.version}`;
  if (existsSync(installedBinFolder(installs, pin))) {
    return;
  }
  const npm = await findProgram('npm', { env, signal });
  if (!npm) {
    throw new Error(`Installing ${name} needs npm, which was not found. Install Node.js first.`);
  }

  await mkdir(installs, { recursive: true, mode: 0o700 });
  await removeAbandoned(installs);
  const partial = await mkdtemp(path.join(installs, PARTIAL));
  try {
    await writeFile(path.join(partial, 'package.json'), manifestFor(pin));
    options.onProgress(`Asking npm for ${name}`);
    const { failure } = await npmInstall(npm, { ...options, cwd: partial });
    if (failure !== undefined) {
      throw new Error(`npm could not install ${name}:\n${failure}`);
    }
    if (!existsSync(binFolderOf(partial))) {
      throw new Error(`npm installed ${name}, but it holds no program.`);
    }
    await moveIntoPlace(partial, folderOf(installs, pin));
  } finally {
    await rm(partial, REMOVE);
  }
}

function manifestFor(pin: Pin): string {
  return JSON.stringify({
    private: true,
    dependencies: { [pin.package]: pin.version },
    // Newer npm runs only the install scripts listed here, and OpenCode's puts its program in place.
    allowScripts: { [pin.package]: true },
  });
}

async function moveIntoPlace(partial: string, target: string): Promise<void> {
  try {
    await rename(partial, target);
  } catch {
    // Either another install came first, or what is there has lost its programs.
    if (!existsSync(binFolderOf(target))) {
      await rm(target, REMOVE);
      await rename(partial, target);
    }
  }
}

/** A crash leaves hundreds of megabytes behind. A younger folder may be another window's. */
async function removeAbandoned(installs: string): Promise<void> {
  const names = (await readdir(installs)).filter((name) => name.startsWith(PARTIAL));
  for (const folder of names.map((name) => path.join(installs, name))) {
    const found = await stat(folder).catch(() => undefined);
    if (found && Date.now() - found.mtimeMs > ABANDONED_AFTER_MS) {
      await rm(folder, REMOVE);
    }
  }
}

function folderOf(installs: string, pin: Pin): string {
  return path.join(installs, `${pin.package.replace('/', '+')}@${pin.version}`);
}

function binFolderOf(folder: string): string {
  return path.join(folder, 'node_modules', '.bin');
}
