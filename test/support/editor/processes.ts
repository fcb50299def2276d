import { execFileSync } from 'node:child_process';
import { codeOf } from '../../../src/common/errors';

export interface Process {
  pid: number;
  parent: number;
  command: string;
}

export function descendantsOf(pid: number, all = liveProcesses()): Process[] {
  return all
    .filter(({ parent }) => parent === pid)
    .flatMap((child) => [child, ...descendantsOf(child.pid, all)]);
}

export function kill(pid: number): void {
  try {
    process.kill(pid, 'SIGKILL');
  } catch (error) {
    if (codeOf(error) !== 'ESRCH') {
      throw error;
    }
  }
}

export async function whilePaused(pids: number[], act: () => Promise<void>): Promise<void> {
  pids.forEach((pid) => process.kill(pid, 'SIGSTOP'));
  try {
    await act();
  } finally {
    pids.forEach((pid) => process.kill(pid, 'SIGCONT'));
  }
}

function liveProcesses(): Process[] {
  const table = execFileSync('ps', ['-Aww', '-o', 'pid=,ppid=,stat=,args='], { encoding: 'utf8' });
  return [...table.matchAll(/^\s*(\d+)\s+(\d+)\s+[^Z\s]\S*\s+(.*)$/gm)].map(
    ([, pid, parent, command = '']) => ({ pid: Number(pid), parent: Number(parent), command }),
  );
}
