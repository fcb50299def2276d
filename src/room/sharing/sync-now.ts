import { deferred } from '../../common/deferred';
import type { Engine, Step } from './engine';
import type { Session } from './session';

/** A connection that was only cut is back within so many attempts. */
const MOST_FAILURES = 3;
/** Headway without end must not hold a command for good. */
const LONGEST_MS = 10 * 60_000;

/** Answers whether both sides got all that the other had. `patienceMs` counts from the last headway. */
export async function syncNow(engine: Engine, patienceMs: number): Promise<boolean> {
  const outcome = deferred<boolean>();
  const giveUp = (): void => outcome.resolve(false);
  const patience = setTimeout(giveUp, patienceMs);
  const limit = setTimeout(giveUp, Math.max(LONGEST_MS, patienceMs));
  let failures = 0;
  let asked: Session | undefined;

  function ask(): void {
    const { session } = engine;
    if (session && session !== asked) {
      asked = session;
      // If it fails, so does its session, and the next one is asked.
      session.sync().then(
        () => outcome.resolve(true),
        () => undefined,
      );
    }
  }

  function onStep(step: Step): void {
    const { state } = engine;
    if (step === 'connected') {
      patience.refresh();
      ask();
    } else if (step === 'moved') {
      patience.refresh();
      failures = 0;
    } else if (step === 'closed' || ++failures === MOST_FAILURES) {
      giveUp();
    } else if (state.state === 'offline' && state.needsFix) {
      giveUp();
    }
  }

  const steps = engine.steps.on(onStep);
  engine.hurry();
  ask();
  try {
    return await outcome.promise;
  } finally {
    steps.dispose();
    clearTimeout(patience);
    clearTimeout(limit);
  }
}
