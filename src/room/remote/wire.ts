import type { Socket } from 'node:net';
import { LineSplitter } from '../../agents/acp/lines';

const MB = 1024 * 1024;
const LONGEST_GREETING = 4096;
const LONGEST_MESSAGE = 256 * MB;

/** JSON messages over a socket, one a line. Whatever goes wrong, the socket closes. */
export class Wire<Outgoing> {
  /** Resolves when the socket has closed, with the cause if there was one. */
  readonly closed: Promise<Error | undefined>;
  #lines = new LineSplitter(LONGEST_GREETING);

  /** If `receive` throws, the peer is cut off. */
  constructor(
    private readonly socket: Socket,
    private readonly receive: (message: unknown) => void,
  ) {
    let cause: Error | undefined;
    socket.on('error', (error) => (cause ??= error));
    socket.on('data', (chunk: Buffer) => this.#read(chunk));
    this.closed = new Promise((resolve) => socket.once('close', () => resolve(cause)));
  }

  /** Until this is called, a message may be no longer than a client's hello. */
  allowLongMessages(): void {
    this.#lines = new LineSplitter(LONGEST_MESSAGE);
  }

  /** Never waits for the peer. Once the socket is closing, it does nothing. */
  send(message: Outgoing): void {
    if (this.socket.writable) {
      this.socket.write(`${JSON.stringify(message)}\n`);
    }
  }

  /** Closes once all that was sent has left, or after a second if the peer does not read. */
  end(): Promise<unknown> {
    const deadline = setTimeout(() => this.socket.destroy(), 1000);
    this.socket.destroySoon();
    return this.closed.finally(() => clearTimeout(deadline));
  }

  #read(chunk: Buffer): void {
    try {
      for (const line of this.#lines.push(chunk)) {
        if (this.socket.writable) {
          this.receive(parse(line));
        }
      }
    } catch (error) {
      this.socket.destroy(error instanceof Error ? error : new Error(String(error)));
    }
  }
}

/** The parser's own complaint would quote the line, and so might put a secret in the log. */
function parse(line: string): unknown {
  try {
    return JSON.parse(line);
  } catch {
    throw new Error('It sent a line that is not JSON.');
  }
}
