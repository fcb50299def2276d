import { readFile } from 'node:fs/promises';
import path from 'node:path';
import type { Move, Script } from './script';

const BUG = 'person <= leftOver';
const FIX = 'person < leftOver';

export async function isSample(folder: string): Promise<boolean> {
  const manifest = await readFile(path.join(folder, 'package.json'), 'utf8').catch(() => '');
  return /"name":\s*"quipu-sample"/.test(manifest);
}

/** Fixes the bug in `examples/sample`. */
export function sampleScript(folder: string): Script {
  const file = path.join(folder, 'bill.js');
  return {
    thought: 'The shares come to a cent more than the bill, which looks like an off-by-one.',
    steps: {
      read: {
        title: 'Read bill.js',
        move: () => ({
          words: 'First, a look at `bill.js`.',
          action: { kind: 'read', path: file },
        }),
      },
      edit: { title: 'Fix the extra cent', move: () => proposeFix(file) },
      execute: {
        title: 'Run the tests',
        move: () => ({
          words: 'Now the tests.',
          action: { kind: 'execute', nodeArguments: ['--test', '--test-reporter=spec'] },
        }),
      },
    },
    closing: ({ ok }) =>
      ok
        ? '**The tests pass.** `splitBill(1000, 3)` gives `[334, 333, 333]`.'
        : '**The tests fail**, as their output above shows. My script has no fix for that.',
  };
}

async function proposeFix(file: string): Promise<Move> {
  const oldText = await readFile(file, 'utf8').catch(() => '');
  if (oldText.includes(BUG)) {
    return {
      words: [
        'People are counted from 0, so `<=` gives a left-over cent to **one person too many**:',
        '',
        '| 1000 cents among 3 | Total |',
        '| --- | --- |',
        '| Now: 334, 334, 333 | 1001 |',
        '| Fixed: 334, 333, 333 | 1000 |',
      ].join('\n'),
      action: { kind: 'edit', path: file, oldText, newText: oldText.replace(BUG, FIX) },
    };
  }
  return {
    words: oldText.includes(FIX)
      ? `The bug is already fixed. To see the edit again, change \`${FIX}\` back to \`${BUG}\`.`
      : 'This file no longer has the line that my script knows, so I will leave it alone.',
  };
}
