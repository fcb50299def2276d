import { existsSync, readdirSync, realpathSync } from 'node:fs';
import path from 'node:path';
import { messageOf } from '../../src/common/errors';
import { announce } from '../support/run';
import { installedPrefix, installFromCondaForge, type CondaPackage } from './conda';
import { lookUp } from './look-up';
import { installSystemPackage, type SystemPackage } from './system-packages';

const FROM_CONDA: CondaPackage = {
  name: 'postgresql',
  version: '17',
  otherwise: 'Or install PostgreSQL 13 or newer, and put its initdb on PATH.',
};

const FROM_SYSTEM: SystemPackage = {
  programs: ['initdb'],
  apt: 'postgresql',
  dnf: 'postgresql-server',
  brew: 'postgresql@17',
};

/** Folders with one folder for each version, none of which is on PATH. */
const VERSIONED = [
  '/usr/lib/postgresql',
  '/opt/homebrew/opt',
  '/usr/local/opt',
  'C:/Program Files/PostgreSQL',
];

/** The folder of `initdb`, `pg_ctl` and the rest. It installs them only if it finds none. */
export async function postgresBin(): Promise<string> {
  const bin = (await find()) ?? (await install());
  if (!bin) {
    throw new Error('PostgreSQL was installed, but its initdb is not on PATH.');
  }
  return bin;
}

async function find(): Promise<string | undefined> {
  const prefixes = [
    (await installedPrefix(FROM_CONDA)) ?? [],
    VERSIONED.flatMap(versionsIn),
  ].flat();
  const places = prefixes.map((prefix) => path.join(prefix, 'bin', 'initdb'));
  for (const candidate of ['initdb', ...places]) {
    const initdb = await lookUp([candidate]);
    const bin = initdb && path.dirname(realpathSync(initdb));
    // Homebrew's libpq has an initdb and no server.
    if (bin && (await lookUp([path.join(bin, 'postgres')]))) {
      return bin;
    }
  }
  return undefined;
}

/** conda-forge first: the system's package also sets up a server that starts with the machine. */
async function install(): Promise<string | undefined> {
  try {
    await installFromCondaForge(FROM_CONDA);
  } catch (error) {
    announce(`Trying the system's packages. ${messageOf(error).split('\n')[0]}`);
    await installSystemPackage(FROM_SYSTEM);
  }
  return find();
}

function versionsIn(folder: string): string[] {
  return (existsSync(folder) ? readdirSync(folder) : [])
    .filter((name) => /^(postgresql@)?\d+$/.test(name))
    .sort((a, b) => b.localeCompare(a, 'en', { numeric: true }))
    .map((name) => path.join(folder, name));
}
