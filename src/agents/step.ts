import { deferred } from '../common/deferred';
import { AgentError, type StartStep } from './obstacle';

/** Generous, because a first start on a busy machine can take a minute. */
export const START_LIMIT_MS = 3 * 60_000;

export interface Step {
  title: string;
  limitMs: number;
  signal: AbortSignal;
  onStep: (step: StartStep) => void;
}

export class OverdueError extends AgentError {}

/** Announces a start-up step, and gives up on it when it is cancelled or takes too long. */
export async function runStep<Value>(
  { title, limitMs, signal, onStep }: Step,
  work: (signal: AbortSignal) => Promise<Value>,
): Promise<Value> {
  signal.throwIfAborted();
  onStep({ title });
  const overdue = new AbortController();
  const timer = setTimeout(() => {
    const message = `${title} did not finish within ${limitMs / 1000} seconds.`;
    overdue.abort(new OverdueError({ kind: 'failed', message }));
  }, limitMs);
  const either = AbortSignal.any([signal, overdue.signal]);
  try {
    return await unlessAborted(work(either), either);
  } finally {
    clearTimeout(timer);
  }
}

/** Rejects with the signal's reason as soon as it aborts, whatever becomes of `work`. */
export async function unlessAborted<Value>(
  work: Promise<Value>,
  signal: AbortSignal,
): Promise<Value> {
  const aborted = deferred<never>();
  const onAbort = (): void => aborted.reject(signal.reason);
  if (signal.aborted) {
    onAbort();
  }
  signal.addEventListener('abort', onAbort);
  try {
    return await Promise.race([aborted.promise, work]);
  } finally {
    signal.removeEventListener('abort', onAbort);
  }
}

/** The value of `work`, or undefined if it has none within `limitMs`. */
export async function within<Value>(
  limitMs: number,
  work: Promise<Value>,
): Promise<Value | undefined> {
  const overdue = deferred<undefined>();
  const timer = setTimeout(() => overdue.resolve(undefined), limitMs);
  try {
    return await Promise.race([work, overdue.promise]);
  } finally {
    clearTimeout(timer);
  }
}
