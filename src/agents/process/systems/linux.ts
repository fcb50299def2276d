import { readdir, readFile, readlink } from 'node:fs/promises';
import { codeOf } from '../../../common/errors';
import type { RunningProcess, System } from '../system';
import { signalEach } from './signal';

/** Few enough to leave file descriptors and the thread pool to the rest of the host. */
const READS_AT_ONCE = 32;

/** The process has just exited, or is another user's. */
const OUT_OF_REACH: unknown[] = ['ENOENT', 'ESRCH', 'EACCES', 'EPERM'];

/** Reads `/proc`, because containers often have no `ps`. */
export const linux: System = { realm, find, list, signal: signalEach };

/** Start times count from the boot, and each container numbers its own pids. */
async function realm(): Promise<string> {
  const boot = await readProc('sys/kernel/random/boot_id');
  const namespace = await readlink('/proc/self/ns/pid').catch(() => '');
  return `${boot.trim()} ${namespace}`;
}

async function find(pid: number): Promise<RunningProcess | undefined> {
  const stat = await readProc(`${pid}/stat`);
  // The name comes before these fields and may itself hold spaces and parentheses.
  const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
  const [state, parent, group] = fields;
  if (stat === '' || state === 'Z' || state === 'X') {
    return undefined;
  }
  const started = Number(fields[19]);
  return { pid, started, parent: Number(parent), group: Number(group), marked: false };
}

async function list(marker: string): Promise<RunningProcess[]> {
  const pids = (await readdir('/proc')).filter((name) => /^\d+$/.test(name)).map(Number);
  const found: (RunningProcess | undefined)[] = [];
  while (pids.length > 0) {
    const batch = pids.splice(0, READS_AT_ONCE);
    found.push(...(await Promise.all(batch.map((pid) => findWithMarker(pid, marker)))));
  }
  return found.filter((each) => each !== undefined);
}

async function findWithMarker(pid: number, marker: string): Promise<RunningProcess | undefined> {
  const found = await find(pid);
  return found && { ...found, marked: (await readProc(`${pid}/environ`)).includes(`${marker}=`) };
}

async function readProc(file: string): Promise<string> {
  try {
    return await readFile(`/proc/${file}`, 'latin1');
  } catch (error) {
    if (OUT_OF_REACH.includes(codeOf(error))) {
      return '';
    }
    throw error;
  }
}
