import type { Readable, Writable } from 'node:stream';
import { setImmediate } from 'node:timers/promises';
import { methods, type AnyMessage, type Stream } from '@agentclientprotocol/sdk';
import { messageOf } from '../../common/errors';
import type { Log } from '../../common/log';
import { isObject, parseJson } from '../json';
import { LineSplitter } from './lines';
import { updateOf, type Update } from './updates';

export const MAX_MESSAGE_MB = 32;
const TRACE_LENGTH = 2000;
const WARNING_LENGTH = 200;

/**
 * JSON-RPC over an agent's standard streams. The SDK's `ndJsonStream` would hide garbage from the
 * log and read ahead without limit; this one reads a message only when the last has been handled.
 * Updates, which are nearly all of the traffic, go to `onUpdate` in their turn and not to the SDK.
 */
export class Wire implements Stream {
  readonly readable: ReadableStream<AnyMessage>;
  readonly writable: WritableStream<AnyMessage>;
  readonly #title: string;
  readonly #log: Log;
  readonly #onUpdate: (update: Update) => void;
  readonly #conceal: (text: string) => string;
  #hasBacklog = false;

  constructor(
    title: string,
    pipes: { stdin: Writable; stdout: Readable },
    log: Log,
    onUpdate: (update: Update) => void,
    conceal: (text: string) => string,
  ) {
    this.#conceal = conceal;
    this.#onUpdate = onUpdate;
    this.#title = title;
    this.#log = log;
    const messages = this.#read(pipes.stdout);
    this.readable = new ReadableStream(
      {
        pull: async (controller) => {
          const next = await messages.next();
          if (next.done) {
            controller.close();
          } else {
            controller.enqueue(next.value);
          }
        },
        cancel: () => void pipes.stdout.destroy(),
      },
      { highWaterMark: 0 },
    );

    // A broken pipe means that the agent is going. What it said last, and its exit, say why.
    pipes.stdin.on('error', (error) => log.trace(`${title} takes no input: ${error.message}`));
    this.writable = new WritableStream({
      write: (message) => {
        const line = JSON.stringify(message);
        log.trace(`to ${title}: ${clip(conceal(line), TRACE_LENGTH)}`);
        pipes.stdin.write(`${line}\n`);
      },
    });
  }

  /** Resolves once all that the agent has written so far is handled, or `closed` aborts. */
  async caughtUp(closed: AbortSignal): Promise<void> {
    do {
      await setImmediate();
    } while (this.#hasBacklog && !closed.aborted);
  }

  async *#read(stdout: Readable): AsyncGenerator<AnyMessage, void> {
    const lines = new LineSplitter(MAX_MESSAGE_MB * 1024 * 1024);
    for await (const chunk of stdout as AsyncIterable<Buffer>) {
      this.#hasBacklog = true;
      for (const line of lines.push(chunk)) {
        yield* this.#parse(line);
      }
      // An agent that never pauses must not keep timers and Stop from running.
      await setImmediate();
      this.#hasBacklog = false;
    }
    yield* this.#parse(lines.flush());
  }

  *#parse(line: string): Generator<AnyMessage> {
    const value = parseJson(line);
    if (isObject(value) && value.jsonrpc === '2.0') {
      this.#log.trace(`from ${this.#title}: ${clip(this.#conceal(line), TRACE_LENGTH)}`);
      if (value.method === methods.client.session.update && !('id' in value)) {
        this.#handUpdate(value.params);
      } else {
        // The SDK checks the rest.
        yield value as AnyMessage;
      }
    } else if (line.trim() !== '') {
      const shown = clip(this.#conceal(line), WARNING_LENGTH);
      this.#log.warn(`${this.#title} wrote a line that is not ACP: ${shown}`);
    }
  }

  #handUpdate(params: unknown): void {
    try {
      const update = updateOf(params);
      if (update) {
        this.#onUpdate(update);
      }
    } catch (error) {
      this.#log.warn(`An update from ${this.#title} was dropped: ${messageOf(error)}`);
    }
  }
}

function clip(line: string, length: number): string {
  return line.length > length ? `${line.slice(0, length)}… (${line.length} characters)` : line;
}
