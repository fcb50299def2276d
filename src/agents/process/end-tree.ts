import { setTimeout as sleep } from 'node:timers/promises';
import { membersOf } from './members';
import type { ProcessId } from './system';
import { system } from './systems/current';

const GRACE_MS = 2_000;
const POLL_MS = 40;
/** Counted in rounds, not in time, so that a busy or suspended machine is not given up on. */
const KILL_ROUNDS = 250;

/**
 * Asks a tree's processes to end, kills those that do not, and waits until all are gone. It looks
 * afresh each round, because a dying process may still start others. Answers how many it ended.
 */
export async function endTree(marker: string | undefined, known: ProcessId[]): Promise<number> {
  let members = membersOf(await system.list(marker), known);
  const ended = new Set<number>();

  async function signalAndLook(pids: number[], signal: 'SIGTERM' | 'SIGKILL'): Promise<void> {
    if (pids.length > 0) {
      await system.signal(pids, signal);
    }
    pids.forEach((pid) => ended.add(pid));
    await sleep(POLL_MS);
    members = membersOf(await system.list(marker), members);
  }

  const graceEnds = performance.now() + GRACE_MS;
  while (members.length > 0 && performance.now() < graceEnds) {
    // Many programs take a second SIGTERM as an order to skip their clean-up.
    const unasked = pidsOf(members).filter((pid) => !ended.has(pid));
    await signalAndLook(unasked, 'SIGTERM');
  }
  for (let round = 0; members.length > 0 && round < KILL_ROUNDS; round++) {
    await signalAndLook(pidsOf(members), 'SIGKILL');
  }
  if (members.length > 0) {
    throw new Error(`These processes could not be ended: ${pidsOf(members).join(', ')}.`);
  }
  return ended.size;
}

function pidsOf(processes: ProcessId[]): number[] {
  return processes.map((each) => each.pid);
}
