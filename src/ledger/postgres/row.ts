import { fingerprint } from '../identity';
import { entrySchema, type Entry, type StoredEntry } from '../record';
import { excessOf, MAX_ROW_BYTES, TOO_LARGE } from './bounds';

/** A hash, and the space after it. */
const CAUSE_LENGTH = 65;

/** A row of `quipu.records` as JSON, under the alias `found`, or NULL if it is too large. */
export const ROW_JSON = `CASE WHEN found.size <= ${MAX_ROW_BYTES} THEN row_to_json(found) END`;

/** The columns that hold a record, as opposed to what one store notes about it. */
export const RECORD_COLUMNS = [
  ...['time', 'v', 'actor', 'role', 'channel', 'artifact', 'anchor', 'verb', 'effect'],
  ...['caused_by', 'key', 'signature', 'patch_hash', 'patch', 'extra', 'home'],
];

export const WRITTEN_COLUMNS = [...RECORD_COLUMNS, 'imported', 'synced'];

type Plain = 'hash' | 'time' | 'v' | 'actor' | 'role' | 'channel' | 'verb' | 'effect' | 'key';

export interface Row extends Pick<Entry, Plain | 'signature' | 'patch_hash'> {
  artifact: string;
  anchor: string;
  caused_by: string;
  patch: string | null;
  extra: string | null;
  home: string;
  imported: boolean;
  synced: boolean;
}

export interface StoredRow extends Row {
  seq: number;
  erased: string | null;
}

const NOT_EXTRA = new Set([
  ...['hash', 'v', 'actor', 'role', 'channel', 'target', 'verb', 'patch', 'patch_hash', 'effect'],
  ...['caused_by', 'time', 'key', 'signature', 'seq', 'imported', 'synced', 'erased'],
  // One machine's own notes, which a row must not be able to supply.
  ...['importedFirst', 'unverified', 'granted'],
]);

export function toRow(entry: Entry): Row {
  const { hash, time, v, actor, role, channel, target, verb, effect, key, signature } = entry;
  const extra = Object.entries(entry).filter(([field]) => !NOT_EXTRA.has(field));
  if (Object.keys(target).length > 2) {
    extra.push(['target', target]);
  }
  return {
    ...{ hash, time, v, actor, role, channel, verb, effect, key, signature },
    artifact: target.artifact,
    anchor: target.anchor,
    caused_by: entry.caused_by.join(' '),
    patch_hash: entry.patch_hash,
    patch: (entry.patch ?? null) === null ? null : JSON.stringify(entry.patch),
    extra: extra.length > 0 ? JSON.stringify(Object.fromEntries(extra)) : null,
    home: fingerprint(key),
    imported: entry.imported === true,
    synced: 'synced' in entry && entry.synced === true,
  };
}

/** What a row says, which is not checked, or why it says nothing. */
export type Reading = { entry: unknown; fault?: undefined } | { entry?: undefined; fault: string };

export function read(row: StoredRow | null): Reading {
  const fault = row ? excessOf(row) : undefined;
  if (!row || fault) {
    return { fault: fault ?? TOO_LARGE };
  }
  try {
    return { entry: toEntry(row) };
  } catch {
    return { fault: 'holds JSON that is malformed' };
  }
}

/** Undefined for a row that does not have the shape of an entry. */
export function toStored(row: StoredRow | null): StoredEntry | undefined {
  if (!row || excessOf(row)) {
    return undefined;
  }
  try {
    const erased = row.erased === null ? {} : { erased: parse(row.erased) };
    const entry = { ...toEntry(row), ...erased, seq: row.seq };
    return entrySchema.safeParse(entry).success ? (entry as StoredEntry) : undefined;
  } catch {
    return undefined;
  }
}

function toEntry(row: StoredRow): object {
  const { hash, time, v, actor, role, channel, verb, effect, key, signature, patch_hash } = row;
  const extra = parse(row.extra) as { target?: object | string } | null;
  if (Array.isArray(extra) || typeof extra !== 'object' || typeof extra?.target === 'string') {
    throw new TypeError('The extra fields are not an object.');
  }
  return {
    ...(extra &&
      Object.fromEntries(Object.entries(extra).filter(([name]) => !NOT_EXTRA.has(name)))),
    ...{ hash, time, v, actor, role, channel, verb, effect, key, signature, patch_hash },
    target: { ...extra?.target, artifact: row.artifact, anchor: row.anchor },
    patch: parse(row.patch),
    caused_by: causesIn(row.caused_by),
    ...(row.imported && { imported: true }),
    ...(row.synced && { synced: true }),
  };
}

/** Text that splits into more parts than it has room for hashes is cut off after a malformed one. */
function causesIn(text: string): string[] {
  return text === '' ? [] : text.split(' ', Math.ceil(text.length / CAUSE_LENGTH) + 1);
}

function parse(json: string | null): unknown {
  return json === null ? null : JSON.parse(json);
}
