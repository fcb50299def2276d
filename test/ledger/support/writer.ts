import { spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import path from 'node:path';
import { buildSync } from 'esbuild';
import { onTestFinished } from 'vitest';
import { DIST, tempFolder } from '../../support/sandbox';
import type { Site } from './site';
import type { Order, Outcome } from './writer-main';

/** Bundled, because a test may start it dozens of times. */
export function buildWriter(): string {
  const outfile = path.join(tempFolder(), 'writer.js');
  const entryPoints = [path.join(import.meta.dirname, 'writer-main.ts')];
  buildSync({ entryPoints, outfile, bundle: true, platform: 'node' });
  return outfile;
}

/** A store in a process of its own, which is killed after the test. */
export class Writer {
  readonly #child: ChildProcess;
  readonly #exited: Promise<unknown>;

  /** `maxFileBlocks` is the shell's `ulimit -f`, in blocks of 512 bytes. */
  constructor(script: string, maxFileBlocks?: number) {
    const limited = ['-c', `ulimit -f ${maxFileBlocks}; exec "$@"`, 'sh', process.execPath, script];
    const [command, args] = maxFileBlocks ? ['sh', limited] : [process.execPath, [script]];
    this.#child = spawn(command, args, { stdio: ['ignore', 'ignore', 'pipe', 'ipc'] });
    this.#child.stderr?.pipe(process.stderr, { end: false });
    this.#exited = once(this.#child, 'exit');
    onTestFinished(() => this.kill());
  }

  get pid(): number | undefined {
    return this.#child.pid;
  }

  open({ directory }: Site, recordsPerVolume?: number): Promise<Outcome> {
    return this.order({ type: 'open', directory, dist: DIST, recordsPerVolume });
  }

  /** The error is `killed` if the process ended without answering. */
  order(order: Order): Promise<Outcome> {
    const killed = { error: 'killed', warnings: [] };
    return new Promise((resolve) => {
      this.#child.once('message', resolve);
      this.#child.send(order, (error) => error && resolve(killed));
      void this.#exited.then(() => resolve(killed));
    });
  }

  async kill(): Promise<void> {
    this.#child.kill('SIGKILL');
    await this.#exited;
  }
}
