import { readFileSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { fileURLToPath } from 'node:url';
import type { HostProbe } from '../../../support/editor/host-probe/probe';
import { descendantsOf } from '../../../support/editor/processes';
import { readHeap, type Heap } from './heap';

/** What a heap gains once, whatever is done in it: a cache fills, a table doubles. */
const SETTLING_BYTES = 500_000;
/** For the stores that VS Code keeps: see `isRowStore`. */
const BYTES_PER_CYCLE = 5000;

/** All that an extension host holds. A listener is a function, so it is among the heap's counts. */
export async function takeCensus(probe: HostProbe, scratchFile: string): Promise<Heap> {
  const { pid, handles, scripts } = await probe.ask('holdings');
  await probe.ask('writeHeap', scratchFile);
  const { bytes, counts } = await readHeap(scratchFile, scripts);
  await rm(scratchFile);
  for (const kind of [...handles, ...descendantsOf(pid).map(() => 'child process')]) {
    counts.set(kind, (counts.get(kind) ?? 0) + 1);
  }
  return { bytes, counts };
}

/**
 * What has grown with the cycles. A timer or a request may happen to be under way at a census, so a
 * few more of a kind are no leak, but one for every second cycle is. The censuses are evenly spaced.
 */
export function leaksOver(censuses: Heap[], cycles: number): string[] {
  const growthOf = (measure: (heap: Heap) => number): number => steadyGrowth(censuses.map(measure));
  const leaks = [...censuses.at(-1).counts.keys()]
    .map((kind) => ({ kind, growth: growthOf(({ counts }) => counts.get(kind) ?? 0) }))
    .filter(({ kind, growth }) => growth >= cycles / 2 && !isRowStore(kind))
    .map(({ kind, growth }) => `${growth} more: ${kind}`);
  const bytes = growthOf((heap) => heap.bytes);
  return bytes > SETTLING_BYTES + cycles * BYTES_PER_CYCLE
    ? [...leaks, `${bytes} more: bytes`]
    : leaks;
}

/** At the pace of the slowest stretch. What VS Code starts on a timer of its own falls into only one. */
function steadyGrowth(values: number[]): number {
  const steps = values.slice(1).map((value, index) => value - values[index]);
  return Math.min(...steps) * steps.length;
}

/**
 * A tree view of VS Code's keeps an emptied `DisposableStore` for each row that it has ever drawn,
 * which no extension can prevent. The class's name is minified, so it is known by its constructor.
 */
function isRowStore(kind: string): boolean {
  const [, script, line, column] =
    /(file:.*extensionHostProcess\.js):(\d+):(\d+)$/.exec(kind) ?? [];
  if (!script) {
    return false;
  }
  const source = readFileSync(fileURLToPath(script), 'utf8').split('\n')[Number(line) - 1];
  return source.startsWith('(){this._toDispose=new Set', Number(column) - 1);
}
