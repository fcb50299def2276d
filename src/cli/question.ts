import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Output } from './output';

/** Node cannot flush a terminal's input, so it is read and dropped for this long. */
const TYPE_AHEAD_MS = 50;

/** Whether there is somebody who can see a question and answer it. */
export function hasTerminal(): boolean {
  return process.stdin.isTTY && process.stderr.isTTY;
}

/** Only "y" or "yes" agrees. Undefined if `signal` withdraws the question first. */
export async function confirm(
  output: Output,
  text: string,
  signal: AbortSignal,
): Promise<boolean | undefined> {
  const answer = await question(output, `${text} [y/N]`, signal);
  return answer === undefined ? undefined : /^y(es)?$/i.test(answer);
}

/** The end of input is an empty answer. Undefined if `signal` withdraws the question first. */
export async function question(
  output: Output,
  text: string,
  signal: AbortSignal,
): Promise<string | undefined> {
  const isWithdrawn = (): boolean => signal.aborted;
  await discardTypeAhead();
  if (isWithdrawn()) {
    return undefined;
  }
  output.note(`${text} `, '');
  const line = process.stdin.readableEnded ? undefined : await readLine(signal);
  if (line === undefined) {
    output.note('');
  }
  return isWithdrawn() ? undefined : (line ?? '').trim();
}

/** What was typed before a question appeared is no answer to it. */
async function discardTypeAhead(): Promise<void> {
  process.stdin.resume();
  await sleep(TYPE_AHEAD_MS);
  process.stdin.pause();
}

/** The terminal stays in its line mode, where Ctrl-C is a signal as at any other time. */
function readLine(signal: AbortSignal): Promise<string | undefined> {
  const lines = createInterface({ input: process.stdin, terminal: false, signal });
  return new Promise((resolve) => {
    lines.once('close', () => resolve(undefined));
    lines.on('error', () => lines.close());
    lines.once('line', (line) => {
      resolve(line);
      lines.close();
    });
  });
}
