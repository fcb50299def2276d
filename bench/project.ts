import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { ROOT } from '../scripts/support/paths';
import type { RoomOptions } from '../src/room/client';
import { scriptedServer } from '../test/support/scripted-agent';

/** A throw-away folder with a home of its own, whose scripted agents may do anything unasked. */
export class Project {
  readonly #root = realpathSync(mkdtempSync(path.join(os.tmpdir(), 'quipu-bench-')));
  readonly #folder = path.join(this.#root, 'project');
  readonly #env = { PATH: process.env.PATH, HOME: this.#root, SystemRoot: process.env.SystemRoot };

  get options(): RoomOptions {
    const settings: Record<string, unknown> = {
      'quipu.agentServers': { scripted: scriptedServer(path.join(this.#root, 'agent')) },
      'quipu.permissions': { preset: 'bypass' },
    };
    return {
      folder: this.#folder,
      home: path.join(this.#root, 'home'),
      dist: path.join(ROOT, 'dist'),
      env: this.#env,
      setting: (key) => settings[key],
      repositorySettings: () => [],
      log: { info: () => undefined, trace: () => undefined, warn: console.error },
    };
  }

  file(name: string): string {
    return path.join(this.#folder, name);
  }

  read(name: string): string {
    return readFileSync(this.file(name), 'utf8');
  }

  write(name: string, text: string): void {
    const file = this.file(name);
    mkdirSync(path.dirname(file), { recursive: true });
    writeFileSync(file, text);
  }

  /** Makes it a repository, with all that it holds in one commit. */
  commit(): void {
    const settings = { 'user.name': 'Bench', 'user.email': 'bench@example.test', 'gc.auto': '0' };
    const git = (...args: string[]): void => {
      execFileSync('git', args, { cwd: this.#folder, env: this.#env });
    };
    git('init', '--quiet');
    Object.entries(settings).forEach((setting) => git('config', ...setting));
    git('add', '.');
    git('commit', '--quiet', '--message', 'Begin');
  }

  remove(): void {
    rmSync(this.#root, { recursive: true, force: true });
  }
}
