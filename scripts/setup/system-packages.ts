import { messageOf } from '../../src/common/errors';
import { announce, display, run, succeeds, type Command } from '../support/run';
import { lookUp } from './look-up';

export interface SystemPackage {
  /** Names on PATH and absolute paths, any of which will do. */
  programs: string[];
  apt: string;
  dnf: string;
  /** Arguments for `brew install`. Absent where macOS has the program or no use for it. */
  brew?: string;
}

/** Finds a program, or else installs it, if that needs no password. */
export async function systemProgram(wanted: SystemPackage): Promise<string> {
  const present = await lookUp(wanted.programs);
  if (present) {
    return present;
  }
  await installSystemPackage(wanted);
  const installed = await lookUp(wanted.programs);
  if (!installed) {
    throw new Error(`${wanted.apt} was installed, but its program is not on PATH.`);
  }
  return installed;
}

export async function installSystemPackage(wanted: SystemPackage): Promise<void> {
  const steps = await stepsFor(wanted);
  if (!steps) {
    const brew = process.platform === 'darwin' ? wanted.brew : undefined;
    const advice = brew ? `Run: brew install ${brew}` : 'Install it and put it on PATH.';
    throw new Error(`${wanted.apt} is missing. ${advice}`);
  }
  const advice = `Run: ${steps.map((step) => `sudo ${display(step)}`).join(' && ')}`;
  const isRoot = process.getuid?.() === 0;
  if (!isRoot && !succeeds(['sudo', '-n', 'true'])) {
    throw new Error(`${wanted.apt} is missing, and installing it needs a password. ${advice}`);
  }
  announce(`Installing ${wanted.apt} from the system's packages`);
  const env = { ...process.env, DEBIAN_FRONTEND: 'noninteractive' };
  try {
    for (const step of steps) {
      await run(isRoot ? step : ['sudo', '-n', ...step], { env });
    }
  } catch (error) {
    throw new Error(`${messageOf(error)}\n${wanted.apt} is still missing. ${advice}`, {
      cause: error,
    });
  }
}

async function stepsFor(wanted: SystemPackage): Promise<Command[] | undefined> {
  if (await lookUp(['apt-get'])) {
    return [
      ['apt-get', 'update', '-qq'],
      ['apt-get', 'install', '-qq', '--yes', '--no-install-recommends', wanted.apt],
    ];
  }
  return (await lookUp(['dnf'])) ? [['dnf', 'install', '--assumeyes', wanted.dnf]] : undefined;
}
