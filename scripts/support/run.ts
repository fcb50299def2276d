import { once } from 'node:events';
import path from 'node:path';
import spawn from 'cross-spawn';
import { messageOf } from '../../src/common/errors';
import { ROOT } from './paths';

/** A program followed by its arguments. */
export type Command = [string, ...string[]];

class CommandFailed extends Error {
  constructor(
    command: Command,
    readonly exitCode: number,
  ) {
    super(`This failed with exit code ${exitCode}: ${display(command)}`);
  }
}

/** Runs a script's main function, and turns its failure into a message and an exit code. */
export function runMain(main: () => Promise<void>): void {
  main().catch((error: unknown) => {
    console.error(`\n${messageOf(error)}`);
    process.exitCode = error instanceof CommandFailed ? error.exitCode : 1;
  });
}

/** Says what a script is about to do. */
export function announce(message: string): void {
  console.error(`==> ${message}`);
}

/** Runs a command on this terminal, and rejects unless it succeeds. */
export async function run(command: Command, { cwd = ROOT, env = process.env } = {}): Promise<void> {
  const [program, ...args] = command;
  const child = spawn(program, args, { cwd, env, stdio: 'inherit' });
  const passOn = (): boolean => child.kill();
  process.on('SIGTERM', passOn);
  try {
    await once(child, 'exit');
  } finally {
    process.off('SIGTERM', passOn);
  }
  if (child.exitCode !== 0) {
    throw new CommandFailed(command, child.exitCode ?? 1);
  }
}

/** Runs a script of package.json. */
export function runScript(name: string): Promise<void> {
  return run(['npm', 'run', '--silent', name]);
}

export function succeeds([program, ...args]: Command): boolean {
  return spawn.sync(program, args, { stdio: 'ignore' }).status === 0;
}

/** A command as a person would type it. */
export function display([program, ...args]: Command): string {
  const words = [path.basename(program), ...args];
  return words.map((word) => (/^[\w@%+=:,./-]+$/.test(word) ? word : `'${word}'`)).join(' ');
}
