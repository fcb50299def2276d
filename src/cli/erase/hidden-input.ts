import { createInterface } from 'node:readline';
import type { Output } from '../output';

/** A line that follows another sooner than this was pasted with it. */
const PASTE_MS = 100;

/** Reads a line from the terminal, or a paste of several, unseen. Rejects on Ctrl-C and Ctrl-D. */
export function readHidden(output: Output, prompt: string): Promise<string> {
  // With no output to echo to, what is typed is edited as usual and never shown.
  const input = createInterface({ input: process.stdin, terminal: true, historySize: 0 });
  const lines: string[] = [];
  let timer: NodeJS.Timeout | undefined;
  output.note(`${prompt} `, '');
  return new Promise<string>((resolve, reject) => {
    input.on('line', (line) => {
      lines.push(line);
      clearTimeout(timer);
      timer = setTimeout(() => resolve([...lines, input.line].join('\n')), PASTE_MS);
    });
    input.once('close', () => reject(new Error('No text was given.')));
  }).finally(() => {
    input.close();
    output.note('');
  });
}
