import { Worker } from 'node:worker_threads';
import type { SqlJsStatic } from 'sql.js';
import type { SealerOptions } from './protocol';
import { seal, type SealingJob } from './sealing';
import type { Listing } from './volume-list';

/** Less is sealed sooner than another thread would start. */
const MIN_ASIDE_BYTES = 2 * 1024 * 1024;

export type Sealer = (job: SealingJob) => Promise<Listing[]>;

/**
 * A whole volume takes seconds, so it gets a thread of its own, and the store goes on answering.
 * All the memory that it takes ends with that thread too, as WebAssembly's otherwise never does.
 */
export function makeSealer(sqlite: SqlJsStatic, script: string, wasm: string): Sealer {
  return async (job) =>
    job.database.length < MIN_ASIDE_BYTES ? seal(sqlite, job) : sealAside(script, { wasm, job });
}

function sealAside(script: string, workerData: SealerOptions): Promise<Listing[]> {
  const transferList = [workerData.job.database.buffer as ArrayBuffer];
  return new Promise((resolve, reject) => {
    new Worker(script, { workerData, transferList, execArgv: [] })
      .on('message', resolve)
      .on('error', reject)
      .on('exit', (code) => reject(new Error(`Sealing a volume stopped with code ${code}.`)));
  });
}
