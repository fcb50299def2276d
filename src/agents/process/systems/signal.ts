import { codeOf } from '../../../common/errors';

/** Skips a process that is gone or not ours to signal. The caller looks again for survivors. */
export function signalEach(pids: number[], signal: NodeJS.Signals): Promise<void> {
  for (const pid of pids) {
    try {
      process.kill(pid, signal);
    } catch (error) {
      if (codeOf(error) !== 'ESRCH' && codeOf(error) !== 'EPERM') {
        throw error;
      }
    }
  }
  return Promise.resolve();
}
