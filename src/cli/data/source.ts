import { createReadStream, createWriteStream } from 'node:fs';
import { mkdtemp, realpath, rm, stat } from 'node:fs/promises';
import os from 'node:os';
import path from 'node:path';
import type { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { messageOf } from '../../common/errors';
import type { ImportSource } from '../../room/data/commands';
import { sizeOfFile } from '../../room/data/read-lines';
import { UsageError } from '../command';

/**
 * Lends the input as a regular file, since the room's holder reads it and may be another process.
 * Standard input and a pipe such as `<(zcat FILE)` are copied to a private folder for that long.
 */
export async function withSource(
  operand: string,
  signal: AbortSignal,
  work: (source: ImportSource) => Promise<void>,
): Promise<void> {
  const stream = await streamOf(operand);
  if (!stream) {
    // Before the room opens, so that a mistyped name leaves no trace.
    await sizeOfFile(operand);
    return work({ file: await realpath(operand), name: path.basename(operand) });
  }
  const folder = await mkdtemp(path.join(os.tmpdir(), 'quipu-import-'));
  try {
    const file = path.join(folder, 'input');
    await pipeline(stream, createWriteStream(file, { mode: 0o600 }), { signal }).catch(
      (cause: unknown) => {
        const reason = signal.aborted
          ? 'Interrupted'
          : `Cannot copy the input to ${folder}: ${messageOf(cause)}`;
        throw new Error(`${reason}. Nothing was imported.`, { cause });
      },
    );
    await work({ file, name: operand === '-' ? undefined : path.basename(operand) });
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

async function streamOf(operand: string): Promise<Readable | undefined> {
  if (operand !== '-') {
    const stats = await stat(operand).catch(() => undefined);
    return stats?.isFIFO() ? createReadStream(operand) : undefined;
  }
  if (process.stdin.isTTY) {
    throw new UsageError('Standard input is a terminal. Pipe an export into it, or name a file.');
  }
  return process.stdin;
}
