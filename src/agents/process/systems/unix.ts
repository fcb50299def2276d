import { execFile } from 'node:child_process';
import os from 'node:os';
import { promisify } from 'node:util';
import { isSameProcess, type DescribedProcess, type RunningProcess, type System } from '../system';
import { signalEach } from './signal';

const COLUMNS = 'pid=,ppid=,pgid=,stat=,lstart=,command=';
const ROW = /^\s*(\d+)\s+(\d+)\s+(\d+)\s+(\S+)\s+(\w+ \w+ +\d+ [\d:]+ \d+) (.*)$/;

/** macOS and the BSDs, through `ps`. */
export const unix: System = {
  clockStepMs: 1000,
  realm: () => Promise.resolve(os.platform()),
  find: async (pid) => (await list()).find((each) => each.pid === pid),
  list,
  describe,
  signal: signalEach,
};

async function list(marker?: string): Promise<RunningProcess[]> {
  // `e`, in the BSD form without a dash, appends the environment to the command.
  const rows = await ps(marker === undefined ? 'axww' : 'axeww');
  return rows.map(({ pid, started, parent, group, commandLine }) => {
    const marked = marker !== undefined && commandLine.includes(`${marker}=`);
    return { pid, started, parent, group, marked };
  });
}

async function describe(processes: RunningProcess[]): Promise<DescribedProcess[]> {
  const rows = await ps('axww');
  return rows.filter((row) => processes.some((each) => isSameProcess(each, row)));
}

async function ps(options: string): Promise<DescribedProcess[]> {
  const { stdout } = await promisify(execFile)('/bin/ps', [options, '-o', COLUMNS], {
    // A start time must read the same after the user changes language or time zone.
    env: { LC_ALL: 'C', TZ: 'UTC' },
    maxBuffer: Infinity,
  });
  return stdout.split('\n').flatMap((row) => parseRow(row) ?? []);
}

function parseRow(row: string): DescribedProcess | undefined {
  const [, pid, parent, group, state = '', start, command = ''] = ROW.exec(row) ?? [];
  if (start === undefined || state.startsWith('Z')) {
    return undefined;
  }
  const started = Date.parse(`${start} UTC`);
  return {
    pid: Number(pid),
    started,
    parent: Number(parent),
    group: Number(group),
    marked: false,
    commandLine: command.trim(),
    startedAt: started,
    holdsTerminal: state.includes('+'),
  };
}
