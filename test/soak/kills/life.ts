import { spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import path from 'node:path';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFinished } from 'vitest';
import { DIST } from '../../support/sandbox';
import { bundle, preloading } from '../support/bundle';
import type { Aim } from './aims';
import type { Job, Progress } from './victim';

export interface Programs {
  victim: string;
  tripwire: string;
}

export interface Death {
  /** Whether the room had been opened, and so has had its chance to tidy up. */
  wasOpen: boolean;
  hasCutExport: boolean;
  warnings: string[];
}

export function buildPrograms(): Programs {
  const [victim, tripwire] = ['victim.ts', 'tripwire.ts'].map((name) =>
    bundle(path.join(import.meta.dirname, name)),
  );
  return { victim, tripwire };
}

/** Starts a victim, and resolves when it has been killed. */
export async function liveAndDie(programs: Programs, job: Job, aim: Aim): Promise<Death> {
  const { trip, after, isExporting, recordsPerVolume } = aim;
  const wired = trip && { ...preloading(programs.tripwire), QUIPU_SOAK_TRIP: JSON.stringify(trip) };
  const order = JSON.stringify({ ...job, recordsPerVolume });
  const victim = spawn(process.execPath, [programs.victim, order], {
    env: { ...job.env, ...wired },
    stdio: ['ignore', 'ignore', 'pipe', 'ipc'],
  });
  onTestFinished(() => void victim.kill('SIGKILL'));

  const steps: Progress[] = [];
  let cutExport: Promise<boolean> | undefined;
  victim.on('message', (step: Progress) => {
    if (steps.push(step) === after?.steps) {
      void sleep(after.delayMs).then(() => victim.kill('SIGKILL'));
    }
    if (isExporting && step === 'worked') {
      cutExport ??= killDuringExport(job, victim);
    }
  });
  const [stderr] = await Promise.all([text(victim.stderr), once(victim, 'close')]);
  // Windows reports a process that kills itself as one that has failed.
  const isUntold = trip && process.platform === 'win32';
  expect(victim.signalCode, stderr).toBe(isUntold ? null : 'SIGKILL');
  return {
    wasOpen: steps.includes('opened'),
    hasCutExport: (await cutExport) ?? false,
    warnings: stderr.split('\n').filter(Boolean),
  };
}

/** The room holds more than a pipe does, so an export whose output is not read cannot finish. */
async function killDuringExport({ folder, home, env }: Job, victim: ChildProcess) {
  const exporter = spawn(process.execPath, [path.join(DIST, 'cli.js'), 'export'], {
    cwd: folder,
    env: { ...env, QUIPU_HOME: home },
  });
  const exited = once(exporter, 'exit');
  const stderr = text(exporter.stderr);
  await once(exporter.stdout, 'readable');
  exporter.kill('SIGKILL');
  victim.kill('SIGKILL');
  await exited;
  exporter.stdout.destroy();
  expect(exporter.exitCode, await stderr).toBeNull();
  return true;
}
