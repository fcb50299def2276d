import { chmodSync, mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { createInterface } from 'node:readline';
import type { Readable } from 'node:stream';

export const FAMILY = path.join(__dirname, 'fixtures', 'family.mjs');

export async function readPids(output: Readable, count: number): Promise<number[]> {
  const pids: number[] = [];
  for await (const line of createInterface({ input: output })) {
    if (pids.push(Number(line)) === count) {
      return pids;
    }
  }
  throw new Error(`Only ${pids.length} of ${count} processes started.`);
}

/** Writes a shell script, with the folders that lead to it. */
export function writeProgram(file: string, body = '', interpreter = '/bin/sh'): string {
  mkdirSync(path.dirname(file), { recursive: true });
  writeFileSync(file, `#!${interpreter}\n${body}\n`);
  chmodSync(file, 0o755);
  return file;
}
