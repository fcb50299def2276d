import { existsSync } from 'node:fs';
import { messageOf } from '../../common/errors';
import type { Log } from '../../common/log';
import { replaceFile } from './files';
import type { Layout } from './format';
import type { Intake } from './intake';
import type { Journal } from './journal';
import type { Records } from './records';
import { remove, removeStrays } from './scrub';
import type { Sealer } from './sealer';
import { writeSnapshots } from './snapshot';
import { removeUnlisted } from './volume-folder';

interface SaverParts {
  layout: Layout;
  records: Records;
  intake: Intake;
  journal: Journal;
  sealer: Sealer;
  log: Log;
}

/** Brings the files up to date with the records. `Checkpoints` says when, and one at a time. */
export class Saver {
  constructor(private readonly parts: SaverParts) {}

  /** After a crash or a full disk, whichever checkpoint comes next finishes an erasure. */
  get isErasing(): boolean {
    return existsSync(this.parts.layout.erasing);
  }

  beginErasure(): void {
    replaceFile(this.parts.layout.erasing, '');
  }

  /** The store stays in use while volumes are written. Answers with the size of the database. */
  async checkpoint(): Promise<number> {
    const { records, sealer } = this.parts;
    await records.shelf.sealIfDue(sealer);
    // An erasure that comes meanwhile may be of a record that is being written as it was.
    do {
      await records.shelf.writeBack(sealer).catch((error: unknown) => this.#putOff(error));
    } while (this.isErasing && records.shelf.recalled().length > 0);
    return this.#saveRecent();
  }

  /** The journal goes last: until then it still holds all that either copy may lack. */
  #saveRecent(): number {
    const { layout, records, intake, journal, log } = this.parts;
    const { isErasing } = this;
    intake.drain();
    if (isErasing) {
      records.recent.vacuum();
    }
    const bytes = records.recent.export();
    writeSnapshots([layout.database, layout.spare], bytes, log);
    journal.restart({ format: records.recent.sql.format, follows: records.lastSeq });
    try {
      removeUnlisted(layout.volumes, records.shelf.listings, isErasing);
    } catch (error) {
      this.#putOff(error);
    }
    if (isErasing) {
      removeStrays(layout, records.patchesApart());
      remove([layout.erasing]);
    }
    return bytes.length;
  }

  /** For work that only an erasure depends on. Otherwise the next checkpoint tries again. */
  #putOff(error: unknown): void {
    if (this.isErasing) {
      throw error;
    }
    this.parts.log.warn(messageOf(error));
  }
}
