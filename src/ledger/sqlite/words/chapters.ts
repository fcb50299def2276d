import { closeSync, existsSync, fstatSync, openSync, readSync } from 'node:fs';
import path from 'node:path';
import { attempt } from '../../../common/attempt';
import { makeFolder, replaceFile } from '../files';
import type { Patches } from '../patches';
import type { Records } from '../records';
import { remove, removeFolder } from '../scrub';
import { Chapter, Draft, PASSAGES_PER_CHAPTER } from './chapter';
import { readPassage } from './passage';

export const RECORDS_PER_PASSAGE = 128;
const RECORDS_PER_CHAPTER = RECORDS_PER_PASSAGE * PASSAGES_PER_CHAPTER;

/** Chapters count from 0. */
export function chapterOf(seq: number): number {
  return Math.floor((seq - 1) / RECORDS_PER_CHAPTER);
}

/** The `seq` of the last record in the first so many passages of a chapter. */
export function endOf(chapter: number, passages: number): number {
  return chapter * RECORDS_PER_CHAPTER + passages * RECORDS_PER_PASSAGE;
}

/** The files of the index, one for each chapter, and the one chapter that is being added to. */
export class Chapters {
  #open: { number: number; draft: Draft } | undefined;
  /** A search reads every file, and a buffer for each would be much of the room's memory. */
  #buffer = Buffer.alloc(0);

  constructor(
    private readonly folder: string,
    private readonly records: Records,
    private readonly patches: Patches,
  ) {}

  /** Undefined if it has no file that can be trusted. It holds only until the next is got. */
  get(number: number): Chapter | undefined {
    if (this.#open?.number === number) {
      return this.#open.draft.toChapter();
    }
    const chapter = attempt(() => Chapter.read(this.#read(this.#fileOf(number))));
    const isOurs =
      chapter && this.records.seemsToHave(chapter.header.lastHash, endOf(number, chapter.passages));
    return isOurs ? chapter : undefined;
  }

  /** Adds one passage, or answers false if the records have no whole one that the chapter lacks. */
  extend(number: number): boolean {
    const open = this.#open?.number === number ? this.#open.draft : undefined;
    const saved = open ? undefined : this.get(number);
    const passages = (open ?? saved)?.passages ?? 0;
    const last = endOf(number, passages + 1);
    if (passages === PASSAGES_PER_CHAPTER || last > this.records.lastSeq) {
      return false;
    }
    if (!open) {
      this.save();
    }
    const draft = open ?? new Draft(saved);
    const passage = readPassage(this.records, this.patches, last - RECORDS_PER_PASSAGE + 1, last);
    draft.add(passage, this.records.query({ arrivedAfter: last - 1, limit: 1 })[0]?.hash ?? '');
    this.#open = { number, draft };
    if (draft.passages === PASSAGES_PER_CHAPTER) {
      this.save();
    }
    return true;
  }

  save(): void {
    const open = this.#open;
    this.#open = undefined;
    if (open) {
      makeFolder(this.folder);
      replaceFile(this.#fileOf(open.number), open.draft.toChapter().bytes);
    }
  }

  /** They are gone for good when this returns. */
  remove(numbers: number[]): void {
    if (this.#open && numbers.includes(this.#open.number)) {
      this.#open = undefined;
    }
    remove(numbers.map((number) => this.#fileOf(number)).filter((file) => existsSync(file)));
  }

  removeAll(): void {
    this.#open = undefined;
    removeFolder(this.folder);
  }

  #read(file: string): Buffer {
    const descriptor = openSync(file, 'r');
    try {
      const { size } = fstatSync(descriptor);
      if (size > this.#buffer.length) {
        this.#buffer = Buffer.allocUnsafeSlow(Math.ceil(size * 1.5));
      }
      return this.#buffer.subarray(0, readSync(descriptor, this.#buffer, 0, size, 0));
    } finally {
      closeSync(descriptor);
    }
  }

  #fileOf(number: number): string {
    return path.join(this.folder, String(number));
  }
}
