import { parentPort, workerData } from 'node:worker_threads';
import { messageOf } from '../../common/errors';
import type { Log } from '../../common/log';
import { Connection } from './connection';
import { Engine } from './engine';
import { readAside } from './files';
import { layoutOf } from './format';
import { loadSqlite } from './load-sqlite';
import {
  START,
  type Reply,
  type Request,
  type SealerOptions,
  type WorkerOptions,
} from './protocol';
import { makeSealer } from './sealer';
import { seal } from './sealing';

const log: Log = {
  info: (message) => reply({ type: 'log', level: 'info', message }),
  warn: (message) => reply({ type: 'log', level: 'warn', message }),
  trace: (message) => reply({ type: 'log', level: 'trace', message }),
};

async function serve({ wasm, ...options }: WorkerOptions): Promise<number> {
  // A reader must read the journal first. Whatever keeps the file from being read is met again.
  const reading = options.readOnly
    ? undefined
    : readAside(layoutOf(options.directory).database).catch(() => undefined);
  const sqlite = await loadSqlite(wasm);
  // SQLite's code is compiled as it is first run, which takes about as long as the reading.
  new Connection(sqlite).close();
  const sealer = makeSealer(sqlite, __filename, wasm);
  const engine = await Engine.open(sqlite, { ...options, database: await reading, sealer, log });
  parentPort?.on('message', ({ id, method, args }: Request) => {
    const call = engine[method].bind(engine) as (...args: unknown[]) => unknown;
    answer(id, () => call(...args));
  });
  return engine.lastTime;
}

async function sealOnce({ wasm, job }: SealerOptions): Promise<void> {
  const { buffer, byteOffset, length } = job.database;
  // sql.js copies any bytes but those of a `Buffer`.
  const database = Buffer.from(buffer, byteOffset, length);
  parentPort?.postMessage(seal(await loadSqlite(wasm), { ...job, database }));
  parentPort?.close();
}

/** At once, unless the work answers with a promise. */
function answer(id: number, work: () => unknown): void {
  const succeed = (value: unknown): void => reply({ type: 'answer', id, value });
  const fail = (error: unknown): void => reply({ type: 'failure', id, message: messageOf(error) });
  try {
    const value = work();
    if (value instanceof Promise) {
      value.then(succeed, fail);
    } else {
      succeed(value);
    }
  } catch (error) {
    fail(error);
  }
}

function reply(message: Reply): void {
  parentPort?.postMessage(message);
}

// With nothing to wait for, Node would block this thread until V8 has optimized SQLite's code.
parentPort?.ref();
const options = workerData as WorkerOptions | SealerOptions;
if ('job' in options) {
  // A rejection ends the thread, and reaches its owner as an error.
  void sealOnce(options);
} else {
  answer(START, () => serve(options));
}
