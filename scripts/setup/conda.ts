import { existsSync } from 'node:fs';
import { readFile, rm, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { TOOLS } from '../support/paths';
import { announce, run } from '../support/run';
import { lookUp } from './look-up';

export interface CondaPackage {
  name: string;
  version: string;
  /** How to do without conda, for the message when there is none. */
  otherwise: string;
}

/** Written last. A conda environment cannot be renamed into place, as it records its own path. */
const RECEIPT = 'installed.txt';

/** The package's environment in `.tools`, if it was installed to the end and has not moved. */
export async function installedPrefix(wanted: CondaPackage): Promise<string | undefined> {
  const receipt = path.join(prefixOf(wanted), RECEIPT);
  const whole = existsSync(receipt) && (await readFile(receipt, 'utf8')) === receiptFor(wanted);
  return whole ? prefixOf(wanted) : undefined;
}

export async function installFromCondaForge(wanted: CondaPackage): Promise<string> {
  const prefix = prefixOf(wanted);
  const title = `${wanted.name} ${wanted.version}`;
  if (process.platform === 'win32') {
    throw new Error(
      `${title} is missing, and cannot be installed on Windows.\n${wanted.otherwise}`,
    );
  }
  // A shell that has activated one of these names it in a variable, and may not have it on PATH.
  const activated = [process.env.MAMBA_EXE, process.env.CONDA_EXE].filter(
    (each) => each !== undefined,
  );
  const conda = await lookUp(['micromamba', 'mamba', 'conda', ...activated]);
  if (!conda) {
    throw new Error(
      `${title} is missing, and installing it needs micromamba, mamba or conda.\n` +
        'Install one (such as with "brew install micromamba"), then run: npm run setup\n' +
        wanted.otherwise,
    );
  }
  announce(`Installing ${title} from conda-forge into ${prefix}`);
  await rm(prefix, { recursive: true, force: true });
  const source = ['--override-channels', '--channel', 'conda-forge'];
  const spec = `${wanted.name}=${wanted.version}`;
  await run([conda, 'create', '--yes', '--quiet', '--prefix', prefix, ...source, spec]);
  await writeFile(path.join(prefix, RECEIPT), receiptFor(wanted));
  return prefix;
}

function prefixOf(wanted: CondaPackage): string {
  return path.join(TOOLS, wanted.name);
}

function receiptFor(wanted: CondaPackage): string {
  return `${wanted.version} ${prefixOf(wanted)}\n`;
}
