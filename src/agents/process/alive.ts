import { isSameProcess, type ProcessId } from './system';
import { system } from './systems/current';

/** False also if its pid has passed to another process. */
export async function isAlive(target: ProcessId): Promise<boolean> {
  const holder = await system.find(target.pid);
  return holder !== undefined && isSameProcess(holder, target);
}
