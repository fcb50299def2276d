import { mkdir, writeFile } from 'node:fs/promises';
import os from 'node:os';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { ROOT } from '../scripts/support/paths';

export interface Options<Measurement> {
  runs: number;
  isProfiling: boolean;
  /** By name. All of them, unless some were named. */
  chosen: [string, Measurement][];
}

export function readOptions<Measurement>(
  measurements: Record<string, Measurement>,
  usualRuns: number,
): Options<Measurement> {
  const { values, positionals } = parseArgs({
    options: { runs: { type: 'string', default: String(usualRuns) }, profile: { type: 'boolean' } },
    allowPositionals: true,
  });
  const runs = Number(values.runs);
  const known = Object.keys(measurements);
  if (!Number.isInteger(runs) || runs < 1 || positionals.some((name) => !known.includes(name))) {
    throw new Error(`usage: [--runs N] [--profile] [${known.join('|')}...]`);
  }
  const chosen = Object.entries(measurements).filter(
    ([name]) => positionals.length === 0 || positionals.includes(name),
  );
  return { runs, isProfiling: values.profile ?? false, chosen };
}

export function describeMachine(): string {
  return `${os.availableParallelism()} cores of ${os.cpus()[0]?.model ?? 'a processor'}`;
}

export async function saveProfile(name: string, profile: object): Promise<void> {
  const file = path.join(ROOT, 'test-results', `${name}.cpuprofile`);
  await mkdir(path.dirname(file), { recursive: true });
  await writeFile(file, JSON.stringify(profile));
  console.log(`Wrote ${file}`);
}
