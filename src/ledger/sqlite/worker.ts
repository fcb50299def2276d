import { readFileSync } from 'node:fs';
import { parentPort, workerData } from 'node:worker_threads';
import initSqlJs from 'sql.js';
import { messageOf } from '../../common/errors';
import type { Log } from '../../common/log';
import { Engine } from './engine';
import type { Reply, Request, WorkerOptions } from './protocol';

const log: Log = {
  info: (message) => reply({ type: 'log', level: 'info', message }),
  warn: (message) => reply({ type: 'log', level: 'warn', message }),
  trace: (message) => reply({ type: 'log', level: 'trace', message }),
};

async function serve({ wasm, ...options }: WorkerOptions): Promise<void> {
  // With nothing to wait for, Node would block this thread until V8 has optimized SQLite's code.
  parentPort?.ref();
  const sqlite = await initSqlJs({ wasmBinary: new Uint8Array(readFileSync(wasm)).buffer });
  const engine = new Engine(sqlite, { ...options, log });
  parentPort?.on('message', ({ method, args }: Request) => {
    try {
      const call = engine[method].bind(engine) as (...args: unknown[]) => unknown;
      reply({ type: 'answer', value: call(...args) });
    } catch (error) {
      fail(error);
    }
  });
  reply({ type: 'answer', value: undefined });
}

function fail(error: unknown): void {
  reply({ type: 'failure', message: messageOf(error) });
}

function reply(message: Reply): void {
  parentPort?.postMessage(message);
}

serve(workerData as WorkerOptions).catch(fail);
