import { execFile } from 'node:child_process';
import os from 'node:os';
import { promisify } from 'node:util';
import type { RunningProcess, System } from '../system';
import { signalEach } from './signal';

/** `e`, in the BSD form without a dash, appends the environment to the command. */
const PS_ARGUMENTS = ['axeww', '-o', 'pid=,ppid=,pgid=,state=,lstart=,command='];
const ROW = /^\s*(\d+)\s+(\d+)\s+(\d+)\s+(\S+)\s+(\w+ \w+ +\d+ [\d:]+ \d+) (.*)$/;

/** macOS and the BSDs, through `ps`. */
export const unix: System = {
  realm: () => Promise.resolve(os.platform()),
  find: async (pid) => (await list()).find((each) => each.pid === pid),
  list,
  signal: signalEach,
};

async function list(marker?: string): Promise<RunningProcess[]> {
  const { stdout } = await promisify(execFile)('/bin/ps', PS_ARGUMENTS, {
    // A start time must read the same after the user changes language or time zone.
    env: { LC_ALL: 'C', TZ: 'UTC' },
    maxBuffer: Infinity,
  });
  return stdout.split('\n').flatMap((row) => parseRow(row, marker) ?? []);
}

function parseRow(row: string, marker: string | undefined): RunningProcess | undefined {
  const [, pid, parent, group, state, start, command = ''] = ROW.exec(row) ?? [];
  if (start === undefined || state?.startsWith('Z')) {
    return undefined;
  }
  return {
    pid: Number(pid),
    started: Date.parse(`${start} UTC`),
    parent: Number(parent),
    group: Number(group),
    marked: marker !== undefined && command.includes(`${marker}=`),
  };
}
