import type { AgentSite } from '../../agents/contract';
import type { Exit } from '../../agents/process/tree';
import { gapOf } from '../../common/abridged';
import { messageOf } from '../../common/errors';
import type { Patch } from '../../ledger/verbs';
import { runProgram, type Program } from './run-program';

export type ShellEnd = Patch<'shell.ended'>;

/** Of a flood, only the start is streamed. Its end follows when the command is over. */
const HEAD_LENGTH = 256 * 1024;
const TAIL_LENGTH = 16 * 1024;

/**
 * Runs a line in the user's login shell, with no terminal and no input. Whatever it leaves running
 * is ended with it. Aborting `cancel` ends it early, with the signal's reason as its outcome.
 */
export async function runShell(
  command: string,
  site: AgentSite,
  cancel: AbortSignal,
  onOutput: (text: string) => void,
): Promise<ShellEnd> {
  let printed = 0;
  let tail = '';
  function print(text: string): void {
    const room = Math.max(0, HEAD_LENGTH - printed);
    onOutput(text.slice(0, room));
    tail = (tail + text.slice(room)).slice(-TAIL_LENGTH);
    printed += text.length;
  }

  try {
    const exit = await runProgram(invocation(command, site.env), site, cancel, async (chunks) => {
      for await (const text of chunks) {
        print(text);
      }
    });
    const lost = printed - HEAD_LENGTH - TAIL_LENGTH;
    onOutput(lost > 0 ? gapOf(lost) + tail : tail);
    return exit ? endOf(exit) : { outcome: cancel.reason as ShellEnd['outcome'] };
  } catch (error) {
    return { outcome: 'failed', detail: `The shell could not be run: ${messageOf(error)}` };
  }
}

function invocation(line: string, env: NodeJS.ProcessEnv): Program {
  return process.platform === 'win32'
    ? { command: 'powershell.exe', args: ['-NoLogo', '-NonInteractive', '-Command', line] }
    : { command: env.SHELL || '/bin/sh', args: ['-l', '-c', line] };
}

function endOf({ code, signal }: Exit): ShellEnd {
  return code === null
    ? { outcome: 'exited', detail: `It was ended by ${signal ?? 'the system'}.` }
    : { outcome: 'exited', exitCode: code };
}
