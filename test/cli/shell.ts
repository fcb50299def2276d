import { spawn, type ChildProcessWithoutNullStreams } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished } from 'vitest';
import type { StoredEntry } from '../../src/ledger/record';
import { Site } from '../support/room';
import { DIST } from '../support/sandbox';

const CLI = [process.execPath, path.join(DIST, 'cli.js')];

export interface Outcome {
  code: number | null;
  stdout: string;
  stderr: string;
}

/** A user's shell in a project, with a `settings.json` whose default agent is the scripted one. */
export class Shell extends Site {
  cwd = this.folder;
  readonly variables: NodeJS.ProcessEnv = { ...this.env, QUIPU_HOME: this.home };
  readonly settingsFile = path.join(this.home, 'settings.json');

  constructor(...agentFlags: string[]) {
    super(...agentFlags);
    mkdirSync(this.home);
    this.configure({});
  }

  configure(settings: Record<string, unknown>): void {
    writeFileSync(
      this.settingsFile,
      JSON.stringify(Object.assign(this.settings, settings), null, 2),
    );
  }

  /** Writes the folder's `.vscode/settings.json`. */
  configureRepository(settings: Record<string, unknown>): void {
    mkdirSync(this.file('.vscode'), { recursive: true });
    writeFileSync(this.file('.vscode/settings.json'), JSON.stringify(settings, null, 2));
  }

  quipu(...args: string[]): Promise<Outcome> {
    return this.start(...args).ended;
  }

  start(...args: string[]): Run {
    return this.#spawn([...CLI, ...args]);
  }

  /** Runs on a pseudo-terminal, through util-linux's `script`. All its output is in `stdout`. */
  startOnTerminal(...args: string[]): Run {
    const words = [...CLI, ...args].map((word) => `'${word.replaceAll("'", "'\\''")}'`);
    return this.#spawn(['script', '-qefc', `exec ${words.join(' ')}`, '/dev/null']);
  }

  async timeline(): Promise<StoredEntry[]> {
    const lines = (await this.quipu('timeline', '--json')).stdout.split('\n').filter(Boolean);
    return lines.map((line) => JSON.parse(line));
  }

  async patchesOf(verb: string): Promise<unknown[]> {
    return (await this.timeline()).filter((entry) => entry.verb === verb).map(({ patch }) => patch);
  }

  #spawn([command, ...args]: string[]): Run {
    return new Run(spawn(command, args, { cwd: this.cwd, env: this.variables }));
  }
}

export class Run {
  stdout = '';
  stderr = '';
  readonly ended: Promise<Outcome>;
  #answeredUpTo = 0;

  constructor(readonly child: ChildProcessWithoutNullStreams) {
    child.stdout.setEncoding('utf8').on('data', (text) => (this.stdout += text));
    child.stderr.setEncoding('utf8').on('data', (text) => (this.stderr += text));
    this.ended = once(child, 'close').then(([code]) => ({
      code,
      stdout: this.stdout,
      stderr: this.stderr,
    }));
    onTestFinished(async () => {
      child.kill();
      await this.ended;
    });
  }

  async shows(text: string): Promise<void> {
    await expect.poll(() => this.stdout + this.stderr).toContain(text);
  }

  /** Waits for a question that came after the last answer. */
  async answer(question: string, keys: string): Promise<void> {
    await expect.poll(() => this.stdout.slice(this.#answeredUpTo)).toContain(question);
    this.#answeredUpTo = this.stdout.length;
    this.child.stdin.write(keys);
  }
}
