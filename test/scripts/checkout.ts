import { spawnSync } from 'node:child_process';
import { cpSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { ROOT, tempFolder } from '../support/sandbox';

const TO_BUILD_AND_PACKAGE = [
  '.gitignore',
  '.npmignore',
  '.vscodeignore',
  'LICENSE',
  'README.md',
  'examples',
  'media',
  'package-lock.json',
  'package.json',
  'scripts',
  'skills',
  'src',
  'tsconfig.base.json',
  'tsconfig.json',
];

/** A copy of the project with a `.tools` of its own, in a path with a space and a quote. */
export function copyOfCheckout(): string {
  const checkout = path.join(tempFolder(), "Ada's checkout");
  copySources(checkout);
  symlinkSync(path.join(ROOT, 'node_modules'), path.join(checkout, 'node_modules'), 'junction');
  return checkout;
}

export function copySources(folder: string): void {
  for (const name of TO_BUILD_AND_PACKAGE) {
    cpSync(path.join(ROOT, name), path.join(folder, name), { recursive: true });
  }
}

export function runTypeScript(cwd: string, args: string[], env: NodeJS.ProcessEnv) {
  return spawnSync(process.execPath, ['--import', 'tsx', ...args], { cwd, env, encoding: 'utf8' });
}
