const NEWLINE = 0x0a;

export class LineTooLongError extends Error {}

/** Cuts a stream of bytes into lines, and never holds more than `maxBytes` of one. */
export class LineSplitter {
  #parts: Buffer[] = [];
  #size = 0;

  constructor(readonly maxBytes: number) {}

  /** The lines that `chunk` completes. Throws `LineTooLongError` on reaching one that is. */
  *push(chunk: Buffer): Generator<string> {
    let start = 0;
    for (let end = chunk.indexOf(NEWLINE); end >= 0; end = chunk.indexOf(NEWLINE, start)) {
      this.#keep(chunk.subarray(start, end));
      start = end + 1;
      yield this.flush();
    }
    this.#keep(chunk.subarray(start));
  }

  /** What has come since the last newline. */
  flush(): string {
    const line = Buffer.concat(this.#parts).toString();
    this.#parts = [];
    this.#size = 0;
    return line;
  }

  #keep(part: Buffer): void {
    this.#size += part.length;
    if (this.#size > this.maxBytes) {
      this.#parts = [];
      throw new LineTooLongError(`A line is longer than ${this.maxBytes} bytes.`);
    }
    this.#parts.push(part);
  }
}
