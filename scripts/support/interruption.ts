const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

export class Interrupted extends Error {}

/**
 * Runs `work` with a signal that aborts on Ctrl-C. A process tree has a session of its own and does
 * not hear the terminal, so its owner must live long enough to end it.
 */
export async function interruption<Result>(
  work: (signal: AbortSignal) => Promise<Result>,
): Promise<Result> {
  const controller = new AbortController();
  const abort = (): void => controller.abort(new Interrupted('Interrupted.'));
  SIGNALS.forEach((name) => process.on(name, abort));
  try {
    return await work(controller.signal);
  } finally {
    SIGNALS.forEach((name) => process.off(name, abort));
  }
}
