import { spawn } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect } from 'vitest';
import { scan } from '../../../src/ledger/reader';
import { readStoredLedger } from '../../../src/room/data/stored-ledger';
import { Run, Shell, type Outcome } from '../../cli/shell';
import { DIST } from '../../support/sandbox';

/** Somebody who runs `quipu` on a machine with a fault. */
export class User extends Shell {
  /** A command that runs the rest of its arguments amid the fault. */
  wrapper: string[] = [];

  override start(...args: string[]): Run {
    const [command, ...rest] = [...this.wrapper, process.execPath, path.join(DIST, 'cli.js')];
    return new Run(spawn(command, [...rest, ...args], { cwd: this.cwd, env: this.variables }));
  }

  /** In a new conversation. Each step is a line for the scripted agent. */
  ask(...steps: string[]): Promise<Outcome> {
    return this.quipu('ask', '--yes', steps.join('\n'));
  }

  goOn(...steps: string[]): Promise<Outcome> {
    return this.quipu('ask', '--yes', '--continue', steps.join('\n'));
  }

  async serve(): Promise<Run> {
    const server = this.start('serve');
    await server.shows('Serving the room');
    return server;
  }

  read(name: string): string {
    return readFileSync(this.file(name), 'utf8');
  }

  write(name: string, contents: string | Buffer): void {
    writeFileSync(this.file(name), contents);
  }

  /** Each record whole, as one line. */
  entries(): Promise<string[]> {
    return readStoredLedger(this.options, async (store) => {
      const lines = [];
      for await (const entry of scan(store)) {
        lines.push(JSON.stringify(entry));
      }
      return lines;
    });
  }

  async expectSound(): Promise<void> {
    const stdout = expect.stringMatching(/^Verified \d+ records of .*: no faults\.\n$/);
    expect(await this.quipu('verify')).toEqual({ code: 0, stdout, stderr: '' });
  }
}

/** Exit code 1 with a last message that names the cause, and no stack trace. */
export function expectClearError({ code, stderr }: Outcome, cause: RegExp): void {
  expect(stderr).toMatch(/^quipu: /m);
  expect(stderr.slice(stderr.search(/^quipu: /m))).toMatch(cause);
  expect(stderr).not.toMatch(/^\s+at .*:\d+:\d+\)?$/m);
  expect(code).toBe(1);
}

export function lacking(earlier: string[], later: string[]): string[] {
  const kept = new Set(later);
  return earlier.filter((each) => !kept.has(each));
}
