import type { Log } from '../../common/log';
import type { Store } from '../store';

export type Method = keyof Store;

/** An append answers with the `seq` of each entry that was new, since its caller has all the rest. */
export type Answer<M extends Method> = M extends 'append'
  ? (number | undefined)[]
  : Awaited<ReturnType<Store[M]>>;

/** `Store` without the promises. */
export type SyncStore = { [M in Method]: (...args: Parameters<Store[M]>) => Answer<M> };

export interface WorkerOptions {
  directory: string;
  readOnly: boolean;
  recordsPerVolume?: number;
  wasm: string;
}

export interface Request {
  method: Method;
  args: unknown[];
}

/** The worker answers once for its own start, then once for each request, in order. */
export type Reply =
  | { type: 'answer'; value: unknown }
  | { type: 'failure'; message: string }
  | { type: 'log'; level: keyof Log; message: string };
