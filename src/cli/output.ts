import { codeOf, messageOf } from '../common/errors';
import { printable } from '../common/text';

/**
 * The one way out of the process, so that no text reaches a terminal with its control characters.
 * That holds for pipes too: they often end in one.
 */
export class Output {
  #lastWrite = Promise.resolve();
  #failure: unknown;
  #isMidLine = false;

  constructor() {
    // Each write learns of its own failure, and for stderr there is nowhere to report one.
    process.stdout.on('error', () => undefined);
    process.stderr.on('error', () => undefined);
  }

  /** Whether results are still taken. They are not once a reader such as `head` has had enough. */
  get isOpen(): boolean {
    return this.#failure === undefined;
  }

  /** Writes a result to stdout. */
  write(text: string): void {
    this.#send(printable(text));
  }

  line(text: string): void {
    this.write(`${text}\n`);
  }

  /** `colour` is the SGR code for the label, which only a terminal that shows colours gets. */
  labelledLine(label: string, colour: number | undefined, rest: string): void {
    const isColoured = colour !== undefined && process.stdout.isTTY && process.stdout.hasColors();
    const start = isColoured ? `\x1b[${colour}m${printable(label)}\x1b[39m` : printable(label);
    this.#send(`${start}${printable(rest)}\n`);
  }

  endLine(): void {
    if (this.#isMidLine) {
      this.write('\n');
    }
  }

  /** Writes progress, a question or an error to stderr. */
  note(text: string, end = '\n'): void {
    if (process.stdout.isTTY && process.stderr.isTTY) {
      this.endLine();
    }
    process.stderr.write(printable(text) + end);
  }

  /** Waits for a slow reader. Rejects if results were lost for any reason but its leaving. */
  async drain(): Promise<void> {
    await this.#lastWrite;
    if (!this.isOpen && !['EPIPE', 'EOF', 'ECONNRESET'].includes(String(codeOf(this.#failure)))) {
      throw new Error(`Cannot write the output: ${messageOf(this.#failure)}`);
    }
  }

  #send(text: string): void {
    if (text === '' || !this.isOpen) {
      return;
    }
    this.#isMidLine = !text.endsWith('\n');
    this.#lastWrite = new Promise((resolve) => {
      process.stdout.write(text, (error) => {
        this.#failure ??= error ?? undefined;
        resolve();
      });
    });
  }
}
