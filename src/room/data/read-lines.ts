import { createReadStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import { LineSplitter, LineTooLongError } from '../../agents/acp/lines';
import { codeOf, messageOf } from '../../common/errors';
import { BadLine } from './bad-line';
import { LONGEST_LINE_MB } from './limits';

/** By byte order mark. Windows PowerShell writes UTF-16 when it redirects. */
const ENCODINGS: Record<string, string> = { fffe: 'utf-16le', feff: 'utf-16be' };

export interface Line {
  /** From 1, and counting empty lines, as an editor does. */
  number: number;
  text: string;
  /** How much of the file has been read, from 0 to 1. */
  share: number;
}

/** The lines of a text file that are not blank, holding one at a time. */
export async function* readLines(file: string): AsyncGenerator<Line> {
  const size = await sizeOfFile(file);
  const stream = createReadStream(file);
  let number = 0;
  try {
    for await (const line of split(decode(stream))) {
      number += 1;
      // This also takes a carriage return, and the byte order mark of a file that was joined on.
      const text = line.trim();
      if (text !== '') {
        yield { number, text, share: Math.min(1, stream.bytesRead / size) };
      }
    }
  } catch (error) {
    throw error instanceof LineTooLongError
      ? new BadLine(number + 1, `is longer than ${LONGEST_LINE_MB} MB`)
      : unreadable(file, error);
  }
}

/** Rejects for anything but a regular file, since a pipe or a device may have no end. */
export async function sizeOfFile(file: string): Promise<number> {
  const stats = await stat(file).catch((error: unknown) => {
    throw unreadable(file, error);
  });
  if (!stats.isFile()) {
    throw new Error(`${file} is ${stats.isDirectory() ? 'a folder' : 'not a regular file'}.`);
  }
  return stats.size;
}

function unreadable(file: string, cause: unknown): Error {
  const reason = codeOf(cause) === 'ENOENT' ? 'there is no such file' : messageOf(cause);
  return new Error(`Cannot read ${file}: ${reason}.`, { cause });
}

async function* decode(chunks: AsyncIterable<Buffer>): AsyncGenerator<string> {
  let decoder: InstanceType<typeof TextDecoder> | undefined;
  for await (const chunk of chunks) {
    decoder ??= new TextDecoder(ENCODINGS[chunk.toString('hex', 0, 2)]);
    yield decoder.decode(chunk, { stream: true });
  }
  yield decoder?.decode() ?? '';
}

async function* split(texts: AsyncIterable<string>): AsyncGenerator<string> {
  const splitter = new LineSplitter(LONGEST_LINE_MB * 1024 * 1024);
  for await (const text of texts) {
    yield* splitter.push(Buffer.from(text));
  }
  yield splitter.flush();
}
