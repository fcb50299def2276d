import path from 'node:path';
import type { Log } from '../../common/log';
import { canonicalJson, sha256 } from '../hash';
import type { Entry, Hash } from '../record';
import { keepAside, makeFolder, readIfPresent, replaceFile } from './files';

/** An entry as the journal and the database hold it: without `patch` if that is stored apart. */
export type PackedEntry = Omit<Entry, 'patch'> & { patch?: unknown };

/** A file takes a block of the disk, so anything smaller is better off in its row. */
const LARGE_BYTES = 4096;

/** Large patches, each in a file of canonical JSON that is named by its SHA-256. */
export class Patches {
  readonly #folder: string;
  readonly #log: Log;
  /** Those that have been warned of. */
  readonly #missed = new Set<Hash>();

  constructor(folder: string, log: Log) {
    this.#folder = folder;
    this.#log = log;
  }

  /** A large patch is on disk when this returns. */
  pack(entry: Entry): PackedEntry {
    // The canonical form is as long, and takes far longer to make.
    if (Buffer.byteLength(JSON.stringify(entry.patch ?? null)) < LARGE_BYTES) {
      return entry.patch === undefined ? { ...entry, patch: null } : entry;
    }
    const { patch, ...rest } = entry;
    const json = Buffer.from(canonicalJson(patch));
    // A patch that belies its hash must not take the file of the true one.
    if (sha256(json) !== entry.patch_hash) {
      return entry;
    }
    this.#save(entry.patch_hash, json);
    return rest;
  }

  unpack<Packed extends PackedEntry>(entry: Packed): Packed & Entry {
    const patch = entry.patch === undefined ? this.load(entry.patch_hash) : entry.patch;
    return { ...entry, patch };
  }

  /** Null if its file is missing or damaged. */
  load(hash: Hash): unknown {
    const bytes = readIfPresent(this.#fileOf(hash));
    if (bytes && sha256(bytes) === hash) {
      return JSON.parse(bytes.toString());
    }
    const fault = this.#missed.has(hash) ? undefined : this.fault(hash);
    if (fault) {
      this.#missed.add(hash);
      this.#log.warn(fault);
    }
    return null;
  }

  /** What is wrong with the file of a patch, if anything. */
  fault(hash: Hash): string | undefined {
    const file = this.#fileOf(hash);
    const bytes = readIfPresent(file);
    if (bytes && sha256(bytes) === hash) {
      return undefined;
    }
    return (
      `The patch ${file} is ${bytes ? 'damaged' : 'missing'}, so its records have no content. ` +
      'Restore it from a backup.'
    );
  }

  #save(hash: Hash, json: Buffer): void {
    const file = this.#fileOf(hash);
    const present = readIfPresent(file);
    if (present?.equals(json)) {
      return;
    }
    if (present) {
      this.#log.warn(`${file} was damaged. It is kept as ${keepAside(file, 'damaged', present)}.`);
    }
    makeFolder(path.dirname(file));
    replaceFile(file, json);
  }

  #fileOf(hash: Hash): string {
    return path.join(this.#folder, hash.slice(0, 2), `${hash}.json`);
  }
}
