import { createInterface } from 'node:readline';
import type { Output } from './output';

/** Reads one line from the terminal without showing it. Rejects on Ctrl-C and Ctrl-D. */
export function readHidden(output: Output, prompt: string): Promise<string> {
  // With no output to echo to, what is typed is edited as usual and never shown.
  const lines = createInterface({ input: process.stdin, terminal: true, historySize: 0 });
  output.note(`${prompt} `, '');
  return new Promise<string>((resolve, reject) => {
    lines.once('line', resolve);
    lines.once('close', () => reject(new Error('No text was given.')));
  }).finally(() => {
    lines.close();
    output.note('');
  });
}
