// Each function answers with an absolute path, and installs only what it cannot find.
import { existsSync } from 'node:fs';
import path from 'node:path';
import { BUILT_IN_TYPES } from '../../src/agents/catalog';
import { installedBinFolder, installPackage } from '../../src/agents/locate/install';
import { foldersOf, withSearchPath } from '../../src/agents/locate/search-path';
import { endLeftovers } from '../../src/agents/process/leftovers';
import { interruption } from '../support/interruption';
import { TOOLS } from '../support/paths';
import { announce } from '../support/run';
import { soundLauncher } from './code-server-launcher';
import { installedPrefix, installFromCondaForge, type CondaPackage } from './conda';
import { lookUp } from './look-up';
import { systemProgram } from './system-packages';

const CODE_SERVER: CondaPackage = {
  name: 'code-server',
  version: '4.114',
  otherwise: 'Or put code-server on PATH, or name it in CODE_SERVER.',
};

const NODE: CondaPackage = {
  name: 'nodejs',
  version: '22',
  otherwise: 'Or run this with Node 22 or newer.',
};

const BROWSERS = [
  'chromium',
  'chromium-browser',
  'google-chrome',
  'google-chrome-stable',
  '/Applications/Chromium.app/Contents/MacOS/Chromium',
  '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome',
  'C:/Program Files/Google/Chrome/Application/chrome.exe',
];

export async function codeServer(): Promise<string> {
  const inPrefix = (prefix: string): string => path.join(prefix, 'bin', 'code-server');
  const installed = await installedPrefix(CODE_SERVER);
  const program =
    (await chosenIn('CODE_SERVER')) ??
    (installed ? inPrefix(installed) : await lookUp(['code-server'])) ??
    inPrefix(await installFromCondaForge(CODE_SERVER));
  return soundLauncher(program);
}

export async function chromium(): Promise<string> {
  return (
    (await chosenIn('CHROMIUM')) ??
    systemProgram({ programs: BROWSERS, apt: 'chromium', dnf: 'chromium', brew: 'google-chrome' })
  );
}

/** Node 22 or newer, which the real agents need. conda-forge's code-server comes with one. */
export async function node22(): Promise<string> {
  if (Number.parseInt(process.versions.node) >= 22) {
    return process.execPath;
  }
  const prefix =
    (await installedPrefix(CODE_SERVER)) ??
    (await installedPrefix(NODE)) ??
    (await installFromCondaForge(NODE));
  return path.join(prefix, 'bin', 'node');
}

/** OpenCode downloads its own unless one is on PATH. */
export function ripgrep(): Promise<string> {
  return systemProgram({ programs: ['rg'], apt: 'ripgrep', dnf: 'ripgrep', brew: 'ripgrep' });
}

export function ip(): Promise<string> {
  const programs = ['ip', '/usr/sbin/ip', '/sbin/ip'];
  return systemProgram({ programs, apt: 'iproute2', dnf: 'iproute' });
}

export function unshare(): Promise<string> {
  return systemProgram({ programs: ['unshare'], apt: 'util-linux', dnf: 'util-linux' });
}

/** Makes the certificates of a test's PostgreSQL. */
export function openssl(): Promise<string> {
  const programs = ['openssl', 'C:/Program Files/Git/usr/bin/openssl.exe'];
  return systemProgram({ programs, apt: 'openssl', dnf: 'openssl', brew: 'openssl' });
}

export function ps(): Promise<string> {
  return systemProgram({ programs: ['ps'], apt: 'procps', dnf: 'procps-ng' });
}

/** The bin folder of our own copy of an agent, at the version that Quipu pins. */
export async function realAgentBin(type: string): Promise<string> {
  const entry = BUILT_IN_TYPES[type];
  if (!entry?.package || !entry.version) {
    throw new Error(`"${type}" is not an agent type that can be installed.`);
  }
  const pin = { package: entry.package, version: entry.version };
  const installs = path.join(TOOLS, 'agents');
  const bin = installedBinFolder(installs, pin);
  if (existsSync(bin)) {
    return bin;
  }
  const folders = [path.dirname(await node22()), ...foldersOf(process.env.PATH)];
  const env = withSearchPath(process.env, folders);
  const notes = path.join(installs, '.processes');
  announce(`Installing ${pin.package}@${pin.version} from npm into ${installs}`);
  await endLeftovers(notes);
  await interruption((signal) =>
    installPackage(pin, { installs, notes, env, signal, onProgress: showOnTerminal }),
  );
  return bin;
}

async function chosenIn(variable: string): Promise<string | undefined> {
  const chosen = process.env[variable];
  if (!chosen) {
    return undefined;
  }
  const program = await lookUp([chosen]);
  if (!program) {
    throw new Error(`${variable} is set to "${chosen}", which is not a program.`);
  }
  return path.resolve(program);
}

/** Each line replaces the last. A log file is spared the hundreds of them. */
function showOnTerminal(line: string): void {
  if (process.stderr.isTTY) {
    process.stderr.write(`\x1b[2K${line.slice(0, process.stderr.columns - 1)}\r`);
  }
}
