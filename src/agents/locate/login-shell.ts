import type { ChildProcess } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import path from 'node:path';
import spawn from 'cross-spawn';
import { signalEach } from '../process/systems/signal';
import { foldersOf } from './search-path';

const TIME_LIMIT_MS = 5_000;
/** Room for any PATH, while a start-up file that prints without end costs no memory. */
const KEPT_CHARACTERS = 256 * 1024;

/**
 * The PATH that the user has in a terminal, which an editor started from a dock or menu lacks.
 * A shell that is missing, fails or hangs adds no folders.
 */
export async function loginShellFolders(
  env: NodeJS.ProcessEnv,
  signal: AbortSignal,
): Promise<string[]> {
  signal.throwIfAborted();
  if (process.platform === 'win32' || !env.SHELL || !path.isAbsolute(env.SHELL)) {
    return [];
  }
  const fence = randomUUID();
  // Every shell, fish and nushell too, can hand a single-quoted script to sh.
  const print = `/bin/sh -c 'printf "<${fence}>%s</${fence}>" "$PATH"'`;
  const flags = path.basename(env.SHELL).endsWith('csh') ? ['-ic'] : ['-i', '-l', '-c'];
  const shell = spawn(env.SHELL, [...flags, print], {
    cwd: env.HOME ?? '/',
    env,
    // Without a session of its own, an interactive shell would take over our terminal.
    detached: true,
    stdio: ['ignore', 'pipe', 'ignore'],
  });

  const searchPath = await readFenced(shell, fence, signal);
  shell.stdout?.destroy();
  if (shell.pid !== undefined && shell.exitCode === null && shell.signalCode === null) {
    // A shell that answered is about to exit, and what its start-up files started is the user's.
    await signalEach([searchPath === undefined ? -shell.pid : shell.pid], 'SIGKILL');
  }
  signal.throwIfAborted();
  return foldersOf(searchPath);
}

function readFenced(
  shell: ChildProcess,
  fence: string,
  signal: AbortSignal,
): Promise<string | undefined> {
  // An echo of the command itself, as under `set -v`, has "%s" between the fences.
  const fenced = new RegExp(`<${fence}>(?!%s)(.*?)</${fence}>`);
  return new Promise((resolve) => {
    const timer = setTimeout(giveUp, TIME_LIMIT_MS);
    let output = '';

    function finish(searchPath: string | undefined): void {
      clearTimeout(timer);
      signal.removeEventListener('abort', giveUp);
      resolve(searchPath);
    }

    function giveUp(): void {
      finish(undefined);
    }

    signal.addEventListener('abort', giveUp);
    shell.on('error', giveUp).on('close', giveUp);
    shell.stdout?.setEncoding('utf8').on('data', (text: string) => {
      output = (output + text).slice(-KEPT_CHARACTERS);
      const match = fenced.exec(output);
      if (match) {
        finish(match[1]);
      }
    });
  });
}
