import { existsSync } from 'node:fs';
import type { AgentSite } from '../../agents/contract';
import { nativeShell } from '../../agents/calls/tools';
import type { Exit } from '../../agents/process/tree';
import type { Call } from '../../ledger/call';
import type { Watch } from '../../ledger/folds/watch';
import type { Terms } from '../../ledger/watch-patches';
import type { Permissions } from '../permissions/permissions';
import { runProgram, type Program, type Reader } from '../shell/run-program';

/**
 * Runs its arguments, and ends their process group when the input closes. Nothing else would end a
 * quiet command such as `tail -f` after a crash, until the room is next opened.
 */
const TETHER = 'exec 3<&0 </dev/null; (read -r line <&3; kill 0) >/dev/null 2>&1 & exec "$@" 3<&-';

/** The watch's command as the gate sees it. */
export function callOf({ command, everySeconds, lifetimeSeconds }: Terms): Call {
  const shell = nativeShell();
  const watch = { lifetimeSeconds, ...(everySeconds && { everySeconds }) };
  return { kind: 'shell', command, ...(shell && { shell }), watch };
}

/** Why the rules deny the command, as they and the files that it names stand now. */
export async function denialOf(
  permissions: Permissions,
  scope: string,
  terms: Terms,
): Promise<string | undefined> {
  const { verdict, subject, rule } = await permissions.decide(callOf(terms), scope);
  return verdict === 'deny' ? `${subject} is forbidden by ${rule}.` : undefined;
}

/** Runs it once. Whoever armed it, a `quipu` below it does not act as the owner. */
export function runCommand(
  { command, folder }: Watch,
  site: AgentSite,
  cancel: AbortSignal,
  read: Reader,
): Promise<Exit | undefined> {
  if (!existsSync(folder)) {
    throw new Error(`The folder ${folder} does not exist.`);
  }
  const env = { ...site.env, QUIPU_AGENT: '1' };
  return runProgram(invocation(command), { ...site, folder, env }, cancel, read);
}

/** Not the user's login shell: the rules have read the line as Bash, and without any profile. */
function invocation(line: string): Program {
  if (process.platform === 'win32') {
    const args = ['-NoLogo', '-NoProfile', '-NonInteractive', '-Command', line];
    return { command: 'powershell.exe', args };
  }
  // With a socket for its input Bash would read ~/.bashrc, so the tether gives it none.
  const shell = existsSync('/bin/bash') ? '/bin/bash' : '/bin/sh';
  return { command: '/bin/sh', args: ['-c', TETHER, 'sh', shell, '-c', line], keepsInput: true };
}
