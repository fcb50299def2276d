// Runs the tests in test/soak at full size.
import { randomInt } from 'node:crypto';
import { readdirSync } from 'node:fs';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { setUp } from './setup/needs';
import { ROOT } from './support/paths';
import { announce, runMain, runScript } from './support/run';
import { runVitest } from './support/vitest';

const USAGE = 'usage: npm run soak [-- [--seed N] [--percent N] [part of a file name...]]';
const MAX_NUMBER = 2 ** 31 - 1;
const FOLDER = 'test/soak';
const HOUR_MS = 3_600_000;
const OPTIONS = ['--testTimeout', String(2 * HOUR_MS), '--reporter', 'verbose'];

runMain(async () => {
  const { values, positionals: filters } = parseArgs({
    options: { seed: { type: 'string' }, percent: { type: 'string' } },
    allowPositionals: true,
  });
  const seed = wholeNumber('seed', values.seed) ?? randomInt(MAX_NUMBER);
  const percent = wholeNumber('percent', values.percent) ?? 100;
  const files = testFiles(filters);
  const inEditor = files.filter((file) => file.startsWith(`${FOLDER}/editor/`));
  const inCore = files.filter((file) => !inEditor.includes(file));

  await setUp(inEditor.length > 0 ? ['editor'] : []);
  await runScript(inEditor.length > 0 ? 'package' : 'build');
  announce(`Soaking with seed ${seed}`);
  process.env.QUIPU_SOAK_SEED = String(seed);
  process.env.QUIPU_SOAK_PERCENT = String(percent);
  try {
    if (inCore.length > 0) {
      await runVitest('core', [...OPTIONS, ...inCore]);
    }
    if (inEditor.length > 0) {
      await runVitest('editor', [...OPTIONS, ...inEditor]);
    }
  } finally {
    const size = percent === 100 ? [] : ['--percent', percent];
    announce(['To repeat it: npm run soak -- --seed', seed, ...size, ...filters].join(' '));
  }
});

function testFiles(filters: string[]): string[] {
  const files = readdirSync(path.join(ROOT, FOLDER), { recursive: true, encoding: 'utf8' })
    .filter((name) => name.endsWith('.test.ts'))
    .map((name) => `${FOLDER}/${name.replaceAll(path.sep, '/')}`);
  const unmatched = filters.find((filter) => !files.some((file) => file.includes(filter)));
  if (unmatched !== undefined) {
    throw new Error(`No test file has "${unmatched}" in its name. There are:\n${files.join('\n')}`);
  }
  return files.filter((file) => filters.length === 0 || filters.some((f) => file.includes(f)));
}

function wholeNumber(name: string, text: string | undefined): number | undefined {
  if (text !== undefined && (!/^\d+$/.test(text) || Number(text) > MAX_NUMBER)) {
    throw new Error(`--${name} takes a whole number up to ${MAX_NUMBER}, not "${text}".\n${USAGE}`);
  }
  return text === undefined ? undefined : Number(text);
}
