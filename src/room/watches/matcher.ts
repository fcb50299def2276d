import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import { within } from '../../agents/step';
import { Serial } from '../../common/serial';

const LIMIT_MS = 3000;

const SOURCE = `
  const { parentPort, workerData } = require('node:worker_threads');
  const pattern = new RegExp(workerData);
  parentPort.on('message', (lines) => parentPort.postMessage(lines.filter((line) => pattern.test(line))));
`;

/** Tries a pattern in a thread of its own, since one that backtracks could take for ever. */
export class Matcher {
  readonly #batches = new Serial();
  #worker: Worker | undefined;

  constructor(private readonly pattern: string) {}

  /** The lines that match. Rejects if the pattern takes too long over them. */
  filter(lines: string[]): Promise<string[]> {
    return this.#batches.run(async () => {
      const worker = this.#worker ?? (await this.#start());
      worker.postMessage(lines);
      const answer = await within(LIMIT_MS, once(worker, 'message'));
      if (!answer) {
        await this.close();
        throw new Error(
          `The pattern took over ${LIMIT_MS / 1000} seconds on some output. ` +
            'Avoid a repeat inside a repeat, as in (a+)+.',
        );
      }
      return answer[0] as string[];
    });
  }

  async close(): Promise<void> {
    const worker = this.#worker;
    this.#worker = undefined;
    await worker?.terminate();
  }

  async #start(): Promise<Worker> {
    this.#worker = new Worker(SOURCE, { eval: true, workerData: this.pattern, execArgv: [] });
    const worker = this.#worker;
    await once(worker, 'online');
    return worker;
  }
}
