import fs from 'node:fs';
import { readdir, readlink } from 'node:fs/promises';
import os from 'node:os';
import { promisify } from 'node:util';
import { codeOf } from '../../../common/errors';
import type { DescribedProcess, RunningProcess, System } from '../system';
import { signalEach } from './signal';

/** That of `fs/promises` costs half as much again, for each of hundreds of small files. */
const readFile = promisify(fs.readFile);

/** Few enough to leave file descriptors and the thread pool to the rest of the host. */
const READS_AT_ONCE = 32;

/** The process has just exited, or is another user's. */
const OUT_OF_REACH: unknown[] = ['ENOENT', 'ESRCH', 'EACCES', 'EPERM'];

/** The unit of times in `/proc`, whatever the kernel's own clock runs at. */
const TICK_MS = 10;

interface Stat {
  name: string;
  parent: number;
  group: number;
  /** The group in the foreground of its terminal. */
  terminalGroup: number;
  started: number;
}

/** Reads `/proc`, because containers often have no `ps`. */
export const linux: System = {
  clockStepMs: 3 * TICK_MS,
  realm,
  find,
  list,
  describe,
  signal: signalEach,
};

/** Start times count from the boot, and each container numbers its own pids. */
async function realm(): Promise<string> {
  const boot = await readProc('sys/kernel/random/boot_id');
  const namespace = await readlink('/proc/self/ns/pid').catch(() => '');
  return `${boot.trim()} ${namespace}`;
}

async function find(pid: number): Promise<RunningProcess | undefined> {
  const stat = await readStat(pid);
  return (
    stat && { pid, started: stat.started, parent: stat.parent, group: stat.group, marked: false }
  );
}

async function list(marker?: string): Promise<RunningProcess[]> {
  const pids = (await readdir('/proc')).filter((name) => /^\d+$/.test(name)).map(Number);
  return inBatches(pids, (pid) => (marker === undefined ? find(pid) : findWithMarker(pid, marker)));
}

function describe(processes: RunningProcess[]): Promise<DescribedProcess[]> {
  const bootedAt = Date.now() - os.uptime() * 1000;
  return inBatches(processes, async (running) => {
    const words = Buffer.from(await readProc(`${running.pid}/cmdline`), 'latin1').toString();
    const stat = await readStat(running.pid);
    if (stat?.started !== running.started) {
      return undefined;
    }
    return {
      ...running,
      commandLine: words.replaceAll('\0', ' ').trim() || stat.name,
      startedAt: Math.round(bootedAt + running.started * TICK_MS),
      holdsTerminal: stat.group === stat.terminalGroup,
    };
  });
}

async function inBatches<Item, Found>(
  items: Item[],
  read: (item: Item) => Promise<Found | undefined>,
): Promise<Found[]> {
  const found: (Found | undefined)[] = [];
  for (let start = 0; start < items.length; start += READS_AT_ONCE) {
    found.push(...(await Promise.all(items.slice(start, start + READS_AT_ONCE).map(read))));
  }
  return found.filter((each) => each !== undefined);
}

async function readStat(pid: number): Promise<Stat | undefined> {
  const stat = await readProc(`${pid}/stat`);
  // The name comes before these fields and may itself hold spaces and parentheses.
  const nameEnd = stat.lastIndexOf(')');
  const fields = stat.slice(nameEnd + 2).split(' ');
  const [state, parent, group] = fields;
  if (stat === '' || state === 'Z' || state === 'X') {
    return undefined;
  }
  return {
    name: stat.slice(stat.indexOf('(') + 1, nameEnd),
    parent: Number(parent),
    group: Number(group),
    terminalGroup: Number(fields[5]),
    started: Number(fields[19]),
  };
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
