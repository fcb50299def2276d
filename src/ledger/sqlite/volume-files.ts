import path from 'node:path';
import { messageOf } from '../../common/errors';
import type { Log } from '../../common/log';
import { keepAside, readIfPresent, replaceFile } from './files';
import { PAGE_BYTES } from './format';
import { VolumeCopy } from './volume-copy';
import type { Listing } from './volume-list';

export interface VolumeSite {
  /** The folder of all volumes. */
  folder: string;
  readOnly: boolean;
  log: Log;
}

export function filesOfVolume(folder: string, name: string): string[] {
  return [`${name}.sqlite`, `${name}.spare`].map((file) => path.join(folder, file));
}

/** The two copies of a volume, as one file. Each page comes from the first that has it sound. */
export class VolumeFiles {
  readonly size: number;
  readonly #site: VolumeSite;
  readonly #listing: Listing;
  readonly #copies: VolumeCopy[];
  /** Copies that were found wanting, and whether that has been dealt with. */
  readonly #faulty = new Map<VolumeCopy, boolean>();

  constructor(site: VolumeSite, listing: Listing) {
    this.#site = site;
    this.#listing = listing;
    this.#copies = filesOfVolume(site.folder, listing.name).map(
      (file) => new VolumeCopy(file, listing.checksums),
    );
    this.size = (this.#copies[0]?.pages ?? 0) * PAGE_BYTES;
    this.#copies.filter((copy) => !copy.looksWhole).forEach((copy) => this.#suspect(copy));
  }

  get lacksCopy(): boolean {
    return this.#copies.some((copy) => copy.isMissing);
  }

  refuseIfMissing(): void {
    if (this.#copies.every((copy) => copy.isMissing)) {
      throw new Error(this.#loss());
    }
  }

  /** Fills `target` with a page, or throws if neither copy has it. */
  read(page: number, target: Uint8Array): void {
    for (const copy of this.#copies) {
      if (copy.read(page, target)) {
        return;
      }
      this.#suspect(copy);
    }
    throw new Error(this.#loss());
  }

  readWhole(): Buffer {
    const bytes = Buffer.alloc(this.size);
    for (let start = 0; start < this.size; start += PAGE_BYTES) {
      this.read(start / PAGE_BYTES, bytes.subarray(start, start + PAGE_BYTES));
    }
    return bytes;
  }

  /** Warns once of each copy that reading has found wanting. A writer also rebuilds it. */
  mend(): void {
    for (const [copy, isDealtWith] of this.#faulty) {
      if (!isDealtWith) {
        this.#faulty.set(copy, true);
        this.#site.log.warn(this.#site.readOnly ? this.#passedOver(copy) : this.#rebuild(copy));
      }
    }
  }

  /** Reads both copies whole, and answers with their faults as sentences. */
  check(): string[] {
    if (!this.#site.readOnly) {
      // Nothing else may have deleted or replaced them, so the files that count are those there now.
      this.#copies.forEach((copy) => copy.reopen());
    }
    const bad = this.#copies.map((copy) => new Set(copy.badPages()));
    if ([...(bad[0] ?? [])].some((page) => bad.every((pages) => pages.has(page)))) {
      return [this.#loss()];
    }
    return this.#copies
      .filter((copy, index) => !copy.looksWhole || bad[index]?.size)
      .map((copy) => this.#passedOver(copy));
  }

  close(): void {
    this.#copies.forEach((copy) => copy.close());
  }

  #suspect(copy: VolumeCopy): void {
    this.#faulty.set(copy, this.#faulty.get(copy) ?? false);
  }

  #rebuild(copy: VolumeCopy): string {
    const fault = stateOf(copy);
    try {
      const bytes = this.readWhole();
      const damaged = readIfPresent(copy.file);
      const kept = damaged?.length ? keepAside(copy.file, 'damaged', damaged) : undefined;
      // Windows renames nothing onto an open file.
      copy.close();
      replaceFile(copy.file, bytes);
      this.#faulty.delete(copy);
      const keeping = kept ? `, and the damaged file is kept as ${kept}` : '';
      return `${fault}. No record is lost: it was rebuilt from its other copy${keeping}.`;
    } catch (error) {
      return `${fault}, and was not rebuilt. ${messageOf(error)}`;
    } finally {
      copy.reopen();
    }
  }

  #passedOver(copy: VolumeCopy): string {
    return (
      `${stateOf(copy)}. No record is lost: its other copy is read instead. Delete it if it is ` +
      'there and the other is sound, and Quipu rebuilds it when the room is next opened.'
    );
  }

  #loss(): string {
    const { firstSeq, lastSeq } = this.#listing;
    return (
      `Records ${firstSeq} to ${lastSeq} of the ledger cannot all be read: ` +
      `${this.#copies.map(stateOf).join(', and ')}. Restore either file from a backup.`
    );
  }
}

function stateOf({ file, isMissing }: VolumeCopy): string {
  return `${file} ${isMissing ? 'is missing' : 'is damaged (wrong checksum or size)'}`;
}
