import { statSync } from 'node:fs';
import { open } from 'node:fs/promises';
import type { Attachment } from '../../ledger/attachment';
import { contentOf, describeContent } from '../../ledger/files/content';
import { pathBelow } from '../../policy/path-below';
import { realPath } from '../../room/permissions/real-path';
import type { WholeRoom } from '../../room/whole-room';
import type { Knot } from '../format/definitions';
import type { Task } from '../queue';

/** A longer strand is only linked, and the agent reads as much of it as it needs. */
const LONGEST_ATTACHED_BYTES = 200_000;
const SNIFFED_BYTES = 8192;

export interface Skip {
  skip: 'StrandSkipped' | 'StrandIgnored';
  reason: string;
}

/** The strand as it is when its run begins, or why there is no run. */
export async function readStrand(
  { files }: WholeRoom,
  { strandFolder }: Knot,
  { file, kind }: Task,
): Promise<Skip | { attachments: Attachment[]; text: string }> {
  // An entry or a link may have come with a clone, and consent covers only these folders.
  const isAllowed = [files.checkouts.root, realPath(strandFolder)].some((folder) =>
    pathBelow(folder, realPath(file)),
  );
  if (!pathBelow(strandFolder, file) || !isAllowed) {
    return { skip: 'StrandSkipped', reason: 'the strand is not in the knot’s folder' };
  }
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
  const link = { text: '', attachments: [{ kind: 'file', path: file } as const] };
  const length = Math.min(stats.size, LONGEST_ATTACHED_BYTES);
  const bytes = await readStart(file, length).catch(() => undefined);
  if (!bytes) {
    return link;
  }
  const content = contentOf({ type: 'file', bytes, mode: 0 });
  if (content.form.type !== 'text') {
    // Without a NUL it is text in an older encoding, or was cut inside a character.
    const isBinary = bytes.subarray(0, SNIFFED_BYTES).includes(0);
    return isBinary ? { skip: 'StrandIgnored', reason: 'binary file' } : link;
  }
  const text = describeContent(content);
  const isWhole = stats.size <= LONGEST_ATTACHED_BYTES;
  return { text, attachments: isWhole ? [{ kind: 'text', name: file, text }] : link.attachments };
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
