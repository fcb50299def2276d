import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { attempt } from '../../common/attempt';
import { draftAttachmentSchema, type DraftAttachment } from '../../ledger/attachment';
import { parseCheckedJson, toCheckedJson } from '../../ledger/checked-json';

/** The attachments of drafts, in one file for each conversation that has any. */
export class AttachmentFiles {
  constructor(
    private readonly folder: string,
    private readonly warn: (message: string) => void,
  ) {}

  /** Never throws, since a damaged file must not keep its conversation from opening. */
  read(scope: string): DraftAttachment[] {
    const file = this.#fileOf(scope);
    if (!existsSync(file)) {
      return [];
    }
    const saved = attempt(() => parseCheckedJson(readFileSync(file, 'utf8')));
    const entries: unknown[] = Array.isArray(saved) ? saved : [saved];
    const sound = entries.flatMap((entry) => draftAttachmentSchema.safeParse(entry).data ?? []);
    if (sound.length < entries.length) {
      const kept = attempt(() => this.#setAside(scope, sound)) ?? file;
      this.warn(`Some attachments of a draft cannot be read. Attach them again, or see ${kept}.`);
    }
    return sound;
  }

  write(scope: string, attachments: DraftAttachment[]): void {
    const file = this.#fileOf(scope);
    if (attachments.length === 0) {
      rmSync(file, { force: true });
      return;
    }
    mkdirSync(this.folder, { recursive: true });
    writeFileSync(`${file}.new`, toCheckedJson(attachments), { mode: 0o600 });
    renameSync(`${file}.new`, file);
  }

  /** Answers with where the damaged file now is. */
  #setAside(scope: string, sound: DraftAttachment[]): string {
    const file = this.#fileOf(scope);
    renameSync(file, `${file}.damaged`);
    this.write(scope, sound);
    return `${file}.damaged`;
  }

  #fileOf(scope: string): string {
    return path.join(this.folder, `${createHash('sha256').update(scope).digest('hex')}.json`);
  }
}
