// A second extension, which shares Quipu's host and answers questions about that process.
import { once } from 'node:events';
import { renameSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { Session } from 'node:inspector/promises';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import * as vscode from 'vscode';
import { messageOf } from '../../../../src/common/errors';
import { StallWatch } from './stalls';

const stalls = new StallWatch();
const inspector = new Session();

const ANSWERS = {
  longestStall: () => stalls.takeLongest(),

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
