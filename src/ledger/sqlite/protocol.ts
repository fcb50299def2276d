import type { Log } from '../../common/log';
import type { Store } from '../store';
import type { SealingJob } from './sealing';

/** Entries go as JSON, which crosses to the worker sooner than objects, and is its journal's line. */
export type Methods = Omit<Required<Store>, 'append'> & { append(json: string): unknown };
export type Method = keyof Methods;

/** An append answers with the `seq` of each entry that was new, since its caller has all the rest. */
export type Answer<M extends Method> = M extends 'append'
  ? (number | undefined)[]
  : Awaited<ReturnType<Methods[M]>>;

/** `Store` with promises only where other requests may be answered meanwhile. */
export type Served = {
  [M in Method]: (...args: Parameters<Methods[M]>) => Answer<M> | Promise<Answer<M>>;
};

export interface WorkerOptions {
  directory: string;
  readOnly: boolean;
  recordsPerVolume?: number;
  wasm: string;
}

/** For a worker that does one job for the store's worker, and ends. */
export interface SealerOptions {
  wasm: string;
  job: SealingJob;
}

/** The `id` under which the worker answers for its own start, with the latest time that it holds. */
export const START = 0;

export interface Request {
  id: number;
  method: Method;
  args: unknown[];
}

/** Requests take effect in order. The answer to one that waits for a checkpoint may be overtaken. */
export type Reply =
  | { type: 'answer'; id: number; value: unknown }
  | { type: 'failure'; id: number; message: string }
  | { type: 'log'; level: keyof Log; message: string };
