import { once } from 'node:events';
import { cpSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { text } from 'node:stream/consumers';
import spawn from 'cross-spawn';
import { expect } from 'vitest';
import { version } from '../../package.json';
import { ROOT, tempFolder } from '../support/sandbox';
import { FOR_THE_COMMAND_LINE } from './contents';
import { tiesToOutside } from './ties';

export type Place = 'global' | 'local';

/** Where npm has put the package and its command. */
export interface Installation {
  folder: string;
  command: string;
}

/** Installs into an empty prefix, with this machine's registry and as much of its cache as serves. */
export async function install(source: string, place: Place): Promise<Installation> {
  const prefix = tempFolder();
  const flags = ['--prefix', prefix, '--prefer-offline', '--no-audit', '--no-fund'];
  if (place === 'local') {
    writeFileSync(path.join(prefix, 'package.json'), '{}');
    await outputOf(['npm', 'install', ...flags, source], prefix);
    const modules = path.join(prefix, 'node_modules');
    return { folder: path.join(modules, 'quipu'), command: path.join(modules, '.bin', 'quipu') };
  }
  await outputOf(['npm', 'install', '--global', ...flags, source], prefix);
  const [lib, bin] = process.platform === 'win32' ? ['', ''] : ['lib', 'bin'];
  return {
    folder: path.join(prefix, lib, 'node_modules', 'quipu'),
    command: path.join(prefix, bin, 'quipu'),
  };
}

export async function expectToWork({ folder, command }: Installation): Promise<void> {
  expect(filesIn(folder)).toEqual([
    'LICENSE',
    'README.md',
    ...FOR_THE_COMMAND_LINE,
    'package.json',
    ...filesIn(path.join(ROOT, 'skills')).map((name) => `skills/${name}`),
  ]);
  expect(tiesToOutside(folder)).toEqual([]);

  const home = tempFolder();
  const project = path.join(home, 'sample');
  cpSync(path.join(ROOT, 'examples', 'sample'), project, { recursive: true });
  const quipu = (...args: string[]) => outputOf([command, ...args], project, newcomerIn(home));

  expect(await quipu('--version')).toBe(`${version}\n`);
  expect(await quipu('ask', '--agent', 'demo', '--yes', 'Fix it')).toContain('The tests pass');
  expect(readFileSync(path.join(project, 'bill.js'), 'utf8')).toContain('person < leftOver');
  expect(await quipu('verify')).toMatch(/\d+ records/);
  expect(await quipu('rig', 'skills')).toContain('Installed 8 rig skills');
  // Only the shell's grammar, which is WebAssembly, finds the inner command.
  expect(await quipu('policy', 'check', 'Bash(echo "$(sudo id)")')).toMatch(/^deny\n/);
}

/** Rejects with all that the command printed, unless it succeeds. */
export async function outputOf(command: string[], cwd: string, env = process.env): Promise<string> {
  const [program = '', ...args] = command;
  const child = spawn(program, args, { cwd, env, stdio: ['ignore', 'pipe', 'pipe'] });
  const [stdout, stderr, [code]] = await Promise.all([
    text(child.stdout),
    text(child.stderr),
    once(child, 'close'),
  ]);
  if (code !== 0) {
    throw new Error(`${command.join(' ')} ended with ${code}:\n${stdout}${stderr}`);
  }
  return stdout;
}

/** `npm test` puts the checkout's programs on PATH. */
function newcomerIn(home: string): NodeJS.ProcessEnv {
  const { PATH = '', SystemRoot, ComSpec, PATHEXT } = process.env;
  const folders = PATH.split(path.delimiter).filter((each) => !each.includes('node_modules'));
  const windows = { USERPROFILE: home, SystemRoot, ComSpec, PATHEXT };
  return { PATH: folders.join(path.delimiter), HOME: home, ...windows };
}

function filesIn(folder: string): string[] {
  return readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .filter((name) => statSync(path.join(folder, name)).isFile())
    .map((name) => name.replaceAll(path.sep, '/'))
    .sort();
}
