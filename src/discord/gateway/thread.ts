import path from 'node:path';
import { Worker } from 'node:worker_threads';
import { deferred, type Deferred } from '../../common/deferred';
import { messageOf } from '../../common/errors';
import { RefusalError, type RestRequest } from './contract';
import type { Call, Outcome, Reply, Report, WorkerOptions } from './protocol';

/** The worker as its owner sees it. Nothing that comes out of it holds the token. */
export class BotThread {
  readonly #worker: Worker;
  readonly #token: string;
  readonly #waiting = new Map<number, Deferred<unknown>>();
  #lastId = 0;
  #isStopped = false;

  constructor(
    dist: string,
    workerData: WorkerOptions,
    private readonly onReport: (report: Report) => void,
  ) {
    const died = (cause: string): void =>
      this.#receive({ type: 'broken', cause: `its worker stopped: ${cause}` });
    this.#token = workerData.token;
    // The library would take a token and shards from the environment.
    const options = { workerData, env: {}, execArgv: [] };
    this.#worker = new Worker(path.join(dist, 'discord-worker.js'), options)
      .on('message', (reply: Reply) => this.#receive(reply))
      .on('error', (error) => died(messageOf(error)))
      .on('exit', (code) => died(`it exited with code ${code}`));
  }

  request(request: RestRequest): Promise<unknown> {
    const id = ++this.#lastId;
    const answer = deferred<unknown>();
    this.#worker.postMessage({ id, request } satisfies Call);
    this.#waiting.set(id, answer);
    return answer.promise;
  }

  /** It reports nothing after this. A client that was only destroyed could connect again later. */
  async stop(): Promise<void> {
    this.#isStopped = true;
    const ended = new Error('The connection to Discord ended before the answer came.');
    this.#waiting.forEach((answer) => answer.reject(ended));
    this.#waiting.clear();
    await this.#worker.terminate();
  }

  #receive(reply: Reply): void {
    if (this.#isStopped) {
      return;
    }
    if (reply.type === 'outcome') {
      this.#settle(reply.id, reply.outcome);
    } else if (reply.type === 'broken') {
      this.onReport({ ...reply, cause: this.#withoutToken(reply.cause) });
    } else if (reply.type === 'offline') {
      this.onReport({ ...reply, reason: this.#withoutToken(reply.reason) });
    } else if (reply.type === 'warning') {
      this.onReport({ ...reply, message: this.#withoutToken(reply.message) });
    } else {
      this.onReport(reply);
    }
  }

  #settle(id: number, outcome: Outcome): void {
    const answer = this.#waiting.get(id);
    this.#waiting.delete(id);
    if ('value' in outcome) {
      answer?.resolve(outcome.value);
      return;
    }
    const { refusal } = outcome;
    const message = this.#withoutToken(outcome.message);
    answer?.reject(
      refusal ? new RefusalError(message, refusal.status, refusal.code) : new Error(message),
    );
  }

  #withoutToken(text: string): string {
    return text.replaceAll(this.#token, '[token]');
  }
}
