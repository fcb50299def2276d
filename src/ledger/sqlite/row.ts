import type { PackedEntry } from './patches';

export type PackedStoredEntry = PackedEntry & { seq: number };

/** A row of the view `records`. */
export interface Row {
  seq: number;
  hash: string;
  time: number;
  v: number;
  actor: string;
  role: string;
  channel: string;
  artifact: string;
  anchor: string;
  verb: string;
  patch: string | null;
  patch_hash: string;
  effect: string;
  caused_by: string;
  key: string;
  signature: Uint8Array | string;
  extra: string | null;
}

const FIELDS_WITH_COLUMNS = new Set([
  ...['hash', 'v', 'actor', 'role', 'channel', 'target', 'verb', 'patch', 'patch_hash'],
  ...['effect', 'caused_by', 'time', 'key', 'signature', 'seq'],
]);

export function toEntry(row: Row): PackedStoredEntry {
  const { signature } = row;
  return {
    hash: row.hash,
    v: row.v,
    actor: row.actor,
    role: row.role,
    channel: row.channel,
    target: { artifact: row.artifact, anchor: row.anchor },
    verb: row.verb,
    patch: row.patch === null ? undefined : JSON.parse(row.patch),
    patch_hash: row.patch_hash,
    effect: row.effect,
    caused_by: row.caused_by.match(/.{64}/g) ?? [],
    ...(row.extra === null ? {} : (JSON.parse(row.extra) as object)),
    time: row.time,
    key: row.key,
    signature:
      typeof signature === 'string' ? signature : Buffer.from(signature).toString('base64url'),
    seq: row.seq,
  };
}

/** Null for a patch that is stored apart. */
export function patchColumn({ patch }: PackedEntry): string | null {
  return patch === undefined ? null : JSON.stringify(patch);
}

/** Bytes, unless they would not give the same text back. */
export function signatureColumn(signature: string): Uint8Array | string {
  const bytes = Buffer.from(signature, 'base64url');
  return bytes.length > 0 && bytes.toString('base64url') === signature ? bytes : signature;
}

/** What a later version of the record may add, so that it is kept whole. */
export function extraColumn(entry: PackedEntry): string | null {
  const extra = Object.keys(entry)
    .filter((field) => !FIELDS_WITH_COLUMNS.has(field))
    .map((field): [string, unknown] => [field, entry[field as keyof PackedEntry]]);
  if (Object.keys(entry.target).length > 2) {
    extra.push(['target', entry.target]);
  }
  return extra.length > 0 ? JSON.stringify(Object.fromEntries(extra)) : null;
}
