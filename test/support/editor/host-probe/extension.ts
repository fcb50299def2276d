// A second extension, which shares Quipu's host and answers questions about that process.
import { once } from 'node:events';
import { openSync, renameSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { Session } from 'node:inspector/promises';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { writeHeapSnapshot } from 'node:v8';
import * as vscode from 'vscode';
import { messageOf } from '../../../../src/common/errors';
import { holdings } from './holdings';
import { StallWatch } from './stalls';

const stalls = new StallWatch();
const inspector = new Session();

const ANSWERS = {
  longestStall: () => stalls.takeLongest(),
  holdings: () => holdings(inspector),
  /** It collects the garbage first. */
  writeHeap: (file: string) => writeHeapSnapshot(file),

  async startProfile(): Promise<void> {
    await inspector.post('Profiler.enable');
    await inspector.post('Profiler.start');
  },

  async endProfile(): Promise<object> {
    return (await inspector.post('Profiler.stop')).profile;
  },

  async command(id: string, ...args: unknown[]): Promise<unknown> {
    return vscode.commands.executeCommand(id, ...args);
  },

  /** A listener, the memory that it holds, and a handle: for a check to show that it finds them. */
  leak(): void {
    const ballast = new Array<number>(100_000).fill(0);
    vscode.workspace.onDidRenameFiles(function plantedListener() {
      return ballast.length;
    });
    openSync(__filename, 'r');
  },
};

export type Answers = typeof ANSWERS;

export async function activate(): Promise<void> {
  inspector.connect();
  const server = createServer((request, response) => {
    json(request)
      .then((call) => answer(call as [keyof Answers, ...never[]]))
      .then(
        (value) => response.end(JSON.stringify({ value })),
        (error: unknown) => response.end(JSON.stringify({ error: messageOf(error) })),
      );
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const file = `${vscode.workspace.workspaceFolders?.[0]?.uri.fsPath}.probe`;
  writeFileSync(`${file}.partial`, String((server.address() as AddressInfo).port));
  renameSync(`${file}.partial`, file);
}

function answer([name, ...args]: [keyof Answers, ...never[]]): unknown {
  const method: (...args: never[]) => unknown = ANSWERS[name];
  return method(...args);
}
