import { execFile } from 'node:child_process';
import os from 'node:os';
import path from 'node:path';
import { promisify } from 'node:util';
import { codeOf } from '../../../common/errors';
import { isSameProcess, type DescribedProcess, type RunningProcess, type System } from '../system';

// By full path, because Windows looks for a bare name in the current folder first.
const SYSTEM32 = path.join(process.env.SystemRoot ?? 'C:\\Windows', 'System32');
const POWERSHELL = path.join(SYSTEM32, 'WindowsPowerShell', 'v1.0', 'powershell.exe');
const TASKKILL = path.join(SYSTEM32, 'taskkill.exe');

const PRINT_ROWS = `Where-Object CreationDate | ForEach-Object { '{0} {1} {2}' -f $_.ProcessId,
  $_.ParentProcessId, ([DateTimeOffset]$_.CreationDate).ToUnixTimeMilliseconds() }`;

/** In Base64, a command line survives its own line breaks and the console's code page. */
const PRINT_COMMAND_LINES = `Where-Object CreationDate | ForEach-Object { '{0} {1} {2}' -f
  $_.ProcessId, ([DateTimeOffset]$_.CreationDate).ToUnixTimeMilliseconds(),
  [Convert]::ToBase64String([Text.Encoding]::UTF8.GetBytes(
  $(if ($_.CommandLine) { $_.CommandLine } else { $_.Name }))) }`;

/** Windows shows no other process's environment, but an orphan keeps its dead parent's pid. */
export const windows: System = {
  clockStepMs: 30,
  realm: () => Promise.resolve(os.hostname()),
  find: async (pid) => (await query(`-Filter 'ProcessId = ${pid}'`))[0],
  list: () => query(''),
  describe,
  signal: terminate,
};

async function query(filter: string): Promise<RunningProcess[]> {
  const rows = await powershell(`Get-CimInstance Win32_Process ${filter} | ${PRINT_ROWS}`);
  return [...rows.matchAll(/^(\d+) (\d+) (\d+)/gm)].map(([, pid, parent, started]) => ({
    pid: Number(pid),
    started: Number(started),
    parent: Number(parent),
    marked: false,
  }));
}

async function describe(processes: RunningProcess[]): Promise<DescribedProcess[]> {
  const rows = await powershell(`Get-CimInstance Win32_Process | ${PRINT_COMMAND_LINES}`);
  return [...rows.matchAll(/^(\d+) (\d+) (\S+)/gm)].flatMap(([, pid, started, encoded = '']) => {
    const id = { pid: Number(pid), started: Number(started) };
    const running = processes.find((each) => isSameProcess(each, id));
    const commandLine = Buffer.from(encoded, 'base64').toString();
    return running ? { ...running, commandLine, startedAt: running.started } : [];
  });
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

function powershell(script: string): Promise<string> {
  const line = script.replace(/\s+/g, ' ');
  return run(POWERSHELL, ['-NoProfile', '-NonInteractive', '-Command', line]);
}

async function run(program: string, args: string[]): Promise<string> {
  const options = { windowsHide: true, maxBuffer: Infinity };
  const { stdout } = await promisify(execFile)(program, args, options);
  return stdout;
}
