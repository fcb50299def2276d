import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { rmSync, statfsSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { onTestFinished, type TestContext } from 'vitest';
import { firstThatWorks } from './staging';

const MOUNT = 'mount -t tmpfs -o size=8m,mode=700 tmpfs "$0"';
/** The first needs root; the second needs the kernel to let users make namespaces. */
const WAYS = [['--mount'], ['--mount', '--map-root-user']];

/** A file system of 8 MiB over a folder, which only the commands that are run through it see. */
export class SmallDisk {
  private constructor(
    private readonly folder: string,
    private readonly pid: number,
    private readonly entering: string[],
  ) {}

  static async over(folder: string, context: TestContext): Promise<SmallDisk> {
    const trials = WAYS.map((way) => ['unshare', ...way, 'sh', '-c', MOUNT, folder]);
    const needs = 'Linux, and root or unprivileged user namespaces';
    const way = WAYS[trials.indexOf(firstThatWorks(context, needs, trials))];
    // The mount lasts as long as this process, which ends when its input does.
    const script = `${MOUNT} && echo mounted && exec cat`;
    const keeper = spawn('unshare', [...way, 'sh', '-c', script, folder]);
    onTestFinished(() => void keeper.stdin.end());
    await once(keeper.stdout, 'data');
    const asUser = way.includes('--map-root-user') ? ['--user', '--preserve-credentials'] : [];
    return new SmallDisk(folder, keeper.pid, ['--target', `${keeper.pid}`, '--mount', ...asUser]);
  }

  /** A command that runs the rest of its arguments in `cwd`, with the disk in place. */
  wrapper(cwd: string): string[] {
    return ['nsenter', ...this.entering, 'sh', '-c', 'cd "$0" && exec "$@"', cwd];
  }

  /** How this process reaches a file on it. */
  file(name: string): string {
    return path.join(`/proc/${this.pid}/root`, this.folder, name);
  }

  fill({ freeBlocks }: { freeBlocks: number }): void {
    this.free();
    const { bavail, bsize } = statfsSync(this.file('.'));
    writeFileSync(this.file('ballast'), Buffer.alloc((bavail - freeBlocks) * bsize));
  }

  free(): void {
    rmSync(this.file('ballast'), { force: true });
  }

  remount(mode: 'ro' | 'rw'): void {
    execFileSync('nsenter', [...this.entering, 'mount', '-o', `remount,bind,${mode}`, this.folder]);
  }
}
