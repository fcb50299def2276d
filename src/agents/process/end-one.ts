import { setTimeout as sleep } from 'node:timers/promises';
import { isAlive } from './alive';
import type { ProcessId } from './system';
import { signalEach } from './systems/signal';

const POLL_MS = 100;
const WAITS = [
  { signal: 'SIGTERM', limitMs: 3_000 },
  { signal: 'SIGKILL', limitMs: 10_000 },
] as const;

/** Asks one process to end, and kills it if it does not. Its children are left alone. */
export async function endOne(target: ProcessId): Promise<void> {
  let isRunning = await isAlive(target);
  for (const { signal, limitMs } of WAITS) {
    if (isRunning) {
      // Not the system's own `signal`, which on Windows takes the children too.
      await signalEach([target.pid], signal);
    }
    const deadline = performance.now() + limitMs;
    while (isRunning && performance.now() < deadline) {
      await sleep(POLL_MS);
      isRunning = await isAlive(target);
    }
  }
  if (isRunning) {
    throw new Error(`Process ${target.pid} could not be ended. It may belong to another user.`);
  }
}
