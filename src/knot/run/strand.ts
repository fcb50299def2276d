import { statSync } from 'node:fs';
import { open } from 'node:fs/promises';
import type { Attachment } from '../../ledger/attachment';
import { contentOf, describeContent } from '../../ledger/files/content';
import type { WholeRoom } from '../../room/whole-room';
import type { Task } from '../queue';

/** A longer strand is only linked, and the agent reads as much of it as it needs. */
const LONGEST_ATTACHED_BYTES = 200_000;

export type Strand =
  | { attachments: Attachment[]; text: string }
  | { skip: 'StrandSkipped' | 'StrandIgnored'; reason: string };

/** The strand as it is when its run begins, or why there is no run. */
export async function readStrand({ files }: WholeRoom, { file, kind }: Task): Promise<Strand> {
  if (await files.checkouts.isDenied(file)) {
    return { skip: 'StrandIgnored', reason: 'denied by the permission rules' };
  }
  if (kind === 'Deleted') {
    return { attachments: [], text: '' };
  }
  const stats = statSync(file, { throwIfNoEntry: false });
  if (!stats?.isFile()) {
    return { skip: 'StrandSkipped', reason: 'missing file (unknown pattern)' };
  }
  const bytes = await readStart(file, Math.min(stats.size, LONGEST_ATTACHED_BYTES));
  const content = contentOf({ type: 'file', bytes, mode: 0 });
  if (content.form.type !== 'text') {
    return { skip: 'StrandIgnored', reason: 'binary file' };
  }
  const text = describeContent(content);
  const isWhole = stats.size <= LONGEST_ATTACHED_BYTES;
  return {
    text,
    attachments: [isWhole ? { kind: 'text', name: file, text } : { kind: 'file', path: file }],
  };
}

async function readStart(file: string, length: number): Promise<Buffer> {
  const handle = await open(file);
  try {
    const { buffer, bytesRead } = await handle.read({ buffer: Buffer.alloc(length) });
    return buffer.subarray(0, bytesRead);
  } finally {
    await handle.close();
  }
}
