import { createHash } from 'node:crypto';
import { LARGEST_KEPT_BYTES, type Snapshot } from '../../../../ledger/files/snapshot';
import type { Repository } from './repository';
import type { Settings } from './settings';

/** A file's content, as an object that git may have. */
export interface Blob {
  id: string;
  /** Git's own: one of `LINK`, `EXECUTABLE` and `PLAIN`. */
  kind: number;
  /** On disk. It tells whether the file had CRLF where the object has LF. */
  size?: number;
  /** On disk, if it was seen. */
  mode?: number;
}

export const LINK = 0o120000;
export const EXECUTABLE = 0o100755;
export const PLAIN = 0o100644;
export const KINDS = [LINK, EXECUTABLE, PLAIN];

const MOST_BYTES_AT_ONCE = 128 * 1024 * 1024;

/** The object that git makes of these very bytes. */
export function blobOf(snapshot: Snapshot, hash: string): Blob | undefined {
  if (snapshot.type === 'link') {
    return { id: idOf(Buffer.from(snapshot.target), hash), kind: LINK };
  }
  if (snapshot.type !== 'file') {
    return undefined;
  }
  const { bytes, mode } = snapshot;
  return { id: idOf(bytes, hash), kind: kindOf(mode), size: bytes.length, mode };
}

/** Whether git, asked to write the blob, may have written this. */
export function isWrittenFrom(blob: Blob, snapshot: Snapshot, settings: Settings): boolean {
  if (snapshot.type !== 'file') {
    return blob.kind === LINK && blobOf(snapshot, settings.hash)?.id === blob.id;
  }
  const { bytes, mode } = snapshot;
  const isSameKind =
    blob.kind === LINK ? !settings.hasLinks : !settings.hasModes || kindOf(mode) === blob.kind;
  return (
    isSameKind &&
    (idOf(bytes, settings.hash) === blob.id ||
      idOf(withEnding(bytes, '\n'), settings.hash) === blob.id)
  );
}

/**
 * What the files held, with one run of git. Leaves out those that cannot be rebuilt exactly.
 * Of a mode git knows only the executable bit, so the rest is taken from `modeOf`.
 */
export async function readBlobs(
  repository: Repository,
  blobs: Map<string, Blob>,
  modeOf: (file: string) => number | undefined,
): Promise<Map<string, Snapshot>> {
  let room = MOST_BYTES_AT_ONCE;
  const wanted = [...blobs].filter(
    ([, { size = 0 }]) => size <= LARGEST_KEPT_BYTES && (room -= size) >= 0,
  );
  const snapshots = new Map<string, Snapshot>();
  if (wanted.length === 0) {
    return snapshots;
  }
  const settings = await repository.settings();
  const input = wanted.map(([, { id }]) => `${id}\n`).join('');
  const output = await repository.read(['--no-replace-objects', 'cat-file', '--batch'], { input });
  const objects = parseBatch(output ?? Buffer.alloc(0));
  for (const [file, blob] of wanted) {
    const object = objects.get(blob.id);
    const bytes = object && asOnDisk(object, blob);
    if (bytes && blob.kind === LINK && settings.hasLinks) {
      snapshots.set(file, { type: 'link', target: bytes.toString() });
    } else if (bytes && bytes.length <= LARGEST_KEPT_BYTES) {
      const mode = blob.mode ?? likelyMode(blob, modeOf(file) ?? 0o644, settings);
      snapshots.set(file, { type: 'file', bytes, mode });
    }
  }
  return snapshots;
}

function parseBatch(output: Buffer): Map<string, Buffer> {
  const objects = new Map<string, Buffer>();
  for (let at = 0, end; (end = output.indexOf('\n', at)) >= 0;) {
    const [id = '', , size] = output.toString('latin1', at, end).split(' ');
    at = end + 1;
    // An object that is missing has no size.
    if (size !== undefined) {
      objects.set(id, output.subarray(at, at + Number(size)));
      at += Number(size) + 1;
    }
  }
  return objects;
}

/** A copy, so that whoever keeps it does not keep the whole batch. */
function asOnDisk(object: Buffer, { size = object.length }: Blob): Buffer | undefined {
  const bytes = object.length === size ? Buffer.from(object) : withEnding(object, '\r\n');
  return bytes.length === size ? bytes : undefined;
}

function likelyMode({ kind }: Blob, mode: number, { hasModes }: Settings): number {
  if (!hasModes || kindOf(mode) === kind) {
    return mode;
  }
  return kind === EXECUTABLE ? mode | ((mode & 0o444) >> 2) : mode & ~0o111;
}

function kindOf(mode: number): number {
  return mode & 0o100 ? EXECUTABLE : PLAIN;
}

function idOf(bytes: Buffer, hash: string): string {
  return createHash(hash).update(`blob ${bytes.length}\0`).update(bytes).digest('hex');
}

function withEnding(bytes: Buffer, ending: string): Buffer {
  return Buffer.from(bytes.toString('latin1').replace(/\r?\n/g, ending), 'latin1');
}
