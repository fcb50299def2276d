import path from 'node:path';
import { Worker } from 'node:worker_threads';
import { deferred, type Deferred } from '../../common/deferred';
import { Emitter } from '../../common/emitter';
import { messageOf } from '../../common/errors';
import { errorOf, type Event, type Reply, type Request } from './protocol';
import type { Database } from './worker/database';

type Method = keyof Database;

export type Call = <M extends Method>(
  method: M,
  ...args: Parameters<Database[M]>
) => Promise<Awaited<ReturnType<Database[M]>>>;

/** The worker that talks to the database, as its owner sees it. */
export class Thread {
  readonly events = new Emitter<Event>();
  readonly #worker: Worker;
  readonly #waiting = new Map<number, Deferred<unknown>>();
  #calls = 0;
  #end: Error | undefined;

  constructor(dist: string) {
    const script = path.join(dist, 'sharing-worker.js');
    const died = (cause: string): void =>
      this.#refuseAll(`The worker for sharing (${script}) stopped: ${cause}.`);
    this.#worker = new Worker(script, { execArgv: [], env: {} })
      .on('message', (reply: Reply) => this.#receive(reply))
      .on('error', (error) => died(messageOf(error)))
      .on('exit', (code) => died(`it exited with code ${code}`));
  }

  get isAlive(): boolean {
    return !this.#end;
  }

  readonly call: Call = (method, ...args) => {
    const answer = deferred<unknown>();
    if (this.#end) {
      answer.reject(this.#end);
    } else {
      const id = ++this.#calls;
      this.#waiting.set(id, answer);
      this.#worker.postMessage({ id, method, args } satisfies Request<Method>);
    }
    return answer.promise as Promise<never>;
  };

  async stop(): Promise<void> {
    this.#refuseAll('Sharing has stopped.');
    await this.#worker.terminate();
  }

  #receive(reply: Reply): void {
    if (reply.type === 'answer') {
      this.#take(reply.id)?.resolve(reply.value);
    } else if (reply.type === 'failure') {
      this.#take(reply.id)?.reject(errorOf(reply.fault));
    } else {
      this.events.emit(reply);
    }
  }

  #take(id: number): Deferred<unknown> | undefined {
    const answer = this.#waiting.get(id);
    this.#waiting.delete(id);
    return answer;
  }

  #refuseAll(message: string): void {
    if (!this.#end) {
      this.#end = new Error(message);
      [...this.#waiting.keys()].forEach((id) => this.#take(id)?.reject(this.#end));
      this.events.emit({ type: 'lost', fault: { message, needsFix: false } });
    }
  }
}
