import { lstatSync, readFileSync, statSync, type Stats } from 'node:fs';
import { attempt } from '../../../common/attempt';
import type { Snapshot } from '../../../ledger/files/snapshot';
import { readSnapshot } from '../read-snapshot';

/** Of a link itself. Undefined if there is nothing, or nothing that may be looked at. */
export function statsOf(file: string): Stats | undefined {
  return attempt(() => lstatSync(file, { throwIfNoEntry: false }));
}

/** Of what a link leads to. */
export function targetStatsOf(file: string): Stats | undefined {
  return attempt(() => statSync(file, { throwIfNoEntry: false }));
}

/** Changes when the file does. Empty if there is none. */
export function stampOf(stats: Stats | undefined): string {
  return stats ? `${stats.ino}:${stats.size}:${stats.ctimeMs}` : '';
}

/** Empty for anything but a readable file, so that nothing here waits on a pipe. */
export function textOf(file: string): string {
  return targetStatsOf(file)?.isFile() ? (attempt(() => readFileSync(file, 'utf8')) ?? '') : '';
}

/** Undefined if the file cannot be read. */
export function tryReading(file: string): Snapshot | undefined {
  return attempt(() => readSnapshot(file));
}
