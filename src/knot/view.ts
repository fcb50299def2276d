import type { ActiveRig, QueuedView } from '../room/rig/views';
import type { Engine } from './engine';
import type { RigParts } from './parts';

const MOST_SHOWN = 200;

/** `engine` is absent while the rig is not at work. */
export function describeRig(parts: RigParts, engine: Engine | undefined): ActiveRig {
  const { standing, statuses } = parts;
  const rig = parts.definition();
  const delays = parts.pace.delaysAmong(parts.queue.entries);
  const times = new Map(delays.map(({ entry, until }) => [entry.id, until]));
  const entries = parts.queue.entries.map(({ id, loom, knot, file, kind }): QueuedView => {
    const run = engine?.runner.running.get(id)?.run;
    const state = { isRunning: run !== undefined, scope: run?.scope, delayedUntil: times.get(id) };
    return { id, loom, knot, file, kind, ...state };
  });
  const queue = entries.toSorted((a, b) => Number(b.isRunning) - Number(a.isRunning));
  const bursts = engine?.intake.bursts;
  const held = [...(bursts?.held.keys() ?? [])];
  const gitWork = engine?.runner.gitWork;
  return {
    name: rig.name,
    folder: rig.folder,
    isEnabled: standing.consent !== undefined,
    consent: standing.lacking(rig),
    isPaused: standing.isPaused,
    isIdle: engine?.isIdle ?? false,
    delay: gitWork && `Git is in the middle of a ${gitWork}.`,
    looms: statuses.looms(rig),
    profiles: rig.profiles.map(({ ref, file }) => ({ ref, file })),
    problems: rig.problems,
    queue: queue.slice(0, MOST_SHOWN),
    queueLength: queue.length,
    held:
      bursts && held.length > 0
        ? { count: held.length, files: held.slice(0, MOST_SHOWN), isGrowing: bursts.isGrowing }
        : undefined,
    runs: statuses.runs,
  };
}
