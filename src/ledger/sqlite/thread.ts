import path from 'node:path';
import { Worker } from 'node:worker_threads';
import { deferred, type Deferred } from '../../common/deferred';
import { messageOf } from '../../common/errors';
import type { Log } from '../../common/log';
import {
  START,
  type Answer,
  type Method,
  type Methods,
  type Reply,
  type Request,
  type WorkerOptions,
} from './protocol';

interface ThreadOptions {
  directory: string;
  dist: string;
  readOnly: boolean;
  recordsPerVolume?: number;
  log: Log;
}

/**
 * The worker as its owner sees it.
 *
 * One that dies is not replaced. Nobody knows whether its last append reached the disk, so the
 * only safe way on is to open the room again and fold what is there.
 */
export class Thread {
  /** With the latest time that the store holds. */
  readonly started: Promise<number>;
  readonly #worker: Worker;
  readonly #log: Log;
  readonly #waiting = new Map<number, Deferred<unknown>>();
  #lastId = START;
  #end: Error | undefined;

  constructor({ directory, dist, readOnly, recordsPerVolume, log }: ThreadOptions) {
    const script = path.join(dist, 'ledger-worker.js');
    const workerData: WorkerOptions = {
      directory,
      readOnly,
      recordsPerVolume,
      wasm: path.join(dist, 'sql-wasm.wasm'),
    };
    const died = (cause: string): void =>
      this.#refuseAll(
        `The ledger's worker (${script}) stopped: ${cause}. All that it had saved is safe in ` +
          `${directory}. Reload the window or run the command again.`,
      );
    this.#log = log;
    this.#worker = new Worker(script, { workerData, execArgv: [] })
      .on('message', (reply: Reply) => this.#receive(reply))
      .on('error', (error) => died(messageOf(error)))
      .on('exit', (code) => died(`it exited with code ${code}`));
    this.started = this.#answerTo(START) as Promise<number>;
  }

  get isAlive(): boolean {
    return !this.#end;
  }

  async call<M extends Method>(method: M, ...args: Parameters<Methods[M]>): Promise<Answer<M>> {
    if (this.#end) {
      throw this.#end;
    }
    const id = ++this.#lastId;
    this.#worker.postMessage({ id, method, args } satisfies Request);
    return (await this.#answerTo(id)) as Answer<M>;
  }

  async stop(): Promise<void> {
    this.#refuseAll('The ledger is closed.');
    this.#worker.ref();
    await this.#worker.terminate();
  }

  #answerTo(id: number): Promise<unknown> {
    const answer = deferred<unknown>();
    this.#waiting.set(id, answer);
    this.#worker.ref();
    return answer.promise;
  }

  #receive(reply: Reply): void {
    if (reply.type === 'log') {
      this.#log[reply.level](reply.message);
      return;
    }
    const answer = this.#waiting.get(reply.id);
    this.#waiting.delete(reply.id);
    if (reply.type === 'answer') {
      answer?.resolve(reply.value);
    } else {
      answer?.reject(new Error(reply.message));
    }
    // An idle store has everything on disk, and so no reason to keep the process alive.
    if (this.#waiting.size === 0 && this.isAlive) {
      this.#worker.unref();
    }
  }

  #refuseAll(message: string): void {
    const end = (this.#end ??= new Error(message));
    this.#waiting.forEach((answer) => answer.reject(end));
    this.#waiting.clear();
  }
}
