import { execFile } from 'node:child_process';
import os from 'node:os';
import path from 'node:path';
import { promisify } from 'node:util';
import { codeOf } from '../../../common/errors';
import type { RunningProcess, System } from '../system';

// By full path, because Windows looks for a bare name in the current folder first.
const SYSTEM32 = path.join(process.env.SystemRoot ?? 'C:\\Windows', 'System32');
const POWERSHELL = path.join(SYSTEM32, 'WindowsPowerShell', 'v1.0', 'powershell.exe');
const TASKKILL = path.join(SYSTEM32, 'taskkill.exe');

const PRINT_ROWS = `Where-Object CreationDate | ForEach-Object { '{0} {1} {2}' -f $_.ProcessId,
  $_.ParentProcessId, ([DateTimeOffset]$_.CreationDate).ToUnixTimeMilliseconds() }`;

/** Windows shows no other process's environment, but an orphan keeps its dead parent's pid. */
export const windows: System = {
  realm: () => Promise.resolve(os.hostname()),
  find: async (pid) => (await query(`-Filter 'ProcessId = ${pid}'`))[0],
  list: () => query(''),
  signal: terminate,
};

async function query(filter: string): Promise<RunningProcess[]> {
  const script = `Get-CimInstance Win32_Process ${filter} | ${PRINT_ROWS}`.replace(/\s+/g, ' ');
  const rows = await run(POWERSHELL, ['-NoProfile', '-NonInteractive', '-Command', script]);
  return [...rows.matchAll(/^(\d+) (\d+) (\d+)/gm)].map(([, pid, parent, started]) => ({
    pid: Number(pid),
    started: Number(started),
    parent: Number(parent),
    marked: false,
  }));
}

/** Always by force: a console program without a window cannot be asked to close. */
async function terminate(pids: number[]): Promise<void> {
  try {
    await run(TASKKILL, ['/F', '/T', ...pids.flatMap((pid) => ['/PID', String(pid)])]);
  } catch (error) {
    // An exit code means that some were already gone. The caller looks again for survivors.
    if (typeof codeOf(error) !== 'number') {
      throw error;
    }
  }
}

async function run(program: string, args: string[]): Promise<string> {
  const { stdout } = await promisify(execFile)(program, args, { windowsHide: true });
  return stdout;
}
