import { contentOf, isSameContent, UNKNOWN, type Content } from '../../ledger/files/content';
import { draftEdit, type Delta } from '../../ledger/files/draft';
import type { FileHistory } from '../../ledger/files/history';
import { holdsErased } from '../../ledger/files/lingering';
import type { Edit, FileRecord, FileVerb } from '../../ledger/files/parts';
import { fileArtifact, type EditPatch } from '../../ledger/files/patches';
import { isSameSnapshot, type Snapshot } from '../../ledger/files/snapshot';
import type { Version } from '../../ledger/files/version';
import type { Author, Ledger, Statement } from '../../ledger/ledger';
import { ROOM_CHANNEL, type Hash } from '../../ledger/record';
import { QUIPU } from '../authors';
import { keepBlob } from './blobs';
import { tryReading } from './checkout/disk';

/** Who makes an edit, and why. */
export interface Authorship extends Omit<EditPatch, keyof Delta> {
  author: Author;
  causes: Hash[];
}

export const OUTSIDE: Authorship = { author: QUIPU, source: 'outside', causes: [] };

/** Called with the merge as it was before the record. */
export type OnRecord = (file: TrackedFile, record: FileRecord, before: Version) => void;

/** One file: its history, with the records that are still on their way to disk. */
export class TrackedFile {
  /** What was on disk at the last look. */
  seen: Snapshot | undefined;
  /** By conversation, the records as of which it last read the file, if it did so lately. */
  readonly readings = new Map<string, Hash[]>();
  readonly #ledger: Ledger;
  readonly #onRecord: OnRecord;
  /** The last two that were found equal. One edit asks several times. */
  #agreed: { seen: Snapshot; merge: Version } | undefined;
  /** Git has put another version there, which is not recorded yet. */
  #isSwitched = false;
  /** The records of `asOneChange`, while that runs. */
  #gathered: FileRecord[] | undefined;

  /** `path` is relative to the room's folder, and `file` is the real and absolute one. */
  constructor(
    readonly path: string,
    readonly file: string,
    readonly history: FileHistory,
    { ledger, onRecord }: { ledger: Ledger; onRecord: OnRecord },
  ) {
    this.#ledger = ledger;
    this.#onRecord = onRecord;
  }

  /** The parents of its next record. */
  get heads(): Hash[] {
    return this.history.lineage.heads;
  }

  /** Whether the disk held the merge at the last look. */
  get holdsMerge(): boolean {
    const { seen } = this;
    const merge = this.history.current;
    if (seen && this.#agreed?.seen === seen && this.#agreed.merge === merge) {
      return true;
    }
    const isSame = seen && isSameContent(merge.content, contentOf(seen));
    this.#agreed = isSame ? { seen, merge } : undefined;
    return isSame ?? false;
  }

  /** Whether to begin its history with this would bring erased text back into the ledger. */
  withholds(snapshot: Snapshot | undefined): boolean {
    const { history } = this;
    const isErased = history.isEmpty && history.erasure !== undefined;
    return isErased && snapshot !== undefined && holdsErased(history, contentOf(snapshot));
  }

  /**
   * Gives a file without a history its first record: what it held, if that is known. Erased text
   * that is gone from the file by `now` is not recorded again.
   */
  ensureBaseline(now = this.seen): void {
    const { history, seen } = this;
    if (history.isEmpty) {
      const isCleaned = this.withholds(seen) && !this.withholds(now);
      const content = seen && !isCleaned ? contentOf(seen) : UNKNOWN;
      // Without that cause, it could be the same record as the baseline of the erased history.
      const causes = history.erasure ? [history.erasure.hash] : [];
      keepBlob(this.#ledger, content, seen);
      this.edit(content, { ...OUTSIDE, source: 'baseline', causes });
    }
  }

  /** The same, unless what was seen still holds erased text. */
  ensureCleanBaseline(): void {
    if (this.seen && !this.withholds(this.seen)) {
      this.ensureBaseline();
    }
  }

  /** If the switch has changed the file, what was seen is kept: someone may yet write from it. */
  noteSwitch(): void {
    const now = this.seen && tryReading(this.file);
    if (this.seen && now && !isSameSnapshot(this.seen, now) && !this.withholds(this.seen)) {
      this.ensureBaseline();
      this.#isSwitched = true;
    }
    this.seen = undefined;
  }

  edit(content: Content, { author, causes, ...facts }: Authorship, missed: string[] = []): Edit {
    const delta = draftEdit(this.history, this.#actorOf(author), content, missed);
    const isSwitch = (this.#isSwitched && facts.source === 'outside') || undefined;
    const patch = { ...facts, ...delta, isSwitch };
    this.#isSwitched = false;
    return this.append(author, { verb: 'workspace.edit', patch }, causes) as Edit;
  }

  /** The patch must have `heads` as its `parents`. */
  append(author: Author, statement: Statement & { verb: FileVerb }, causes: Hash[]): FileRecord {
    const before = this.history.current;
    const { hash } = this.#ledger.append({
      ...statement,
      author,
      channel: ROOM_CHANNEL,
      artifact: fileArtifact(this.path),
      causes: [...statement.patch.parents, ...causes],
      effect: 'workspace',
    });
    const actor = this.#actorOf(author);
    const record = { ...statement, hash, actor, role: author.role, time: Date.now() };
    this.history.add(record);
    if (this.#gathered) {
      this.#gathered.push(record);
    } else {
      this.#onRecord(this, record, before);
    }
    return record;
  }

  /** Tells of the records that `task` appends as one, since the file never holds what lies between. */
  asOneChange(task: () => void): void {
    const before = this.history.current;
    this.#gathered = [];
    try {
      task();
    } finally {
      const [first] = this.#gathered;
      this.#gathered = undefined;
      if (first) {
        this.#onRecord(this, first, before);
      }
    }
  }

  /** The merge has just been put on disk, as `snapshot`. */
  noteWritten(snapshot: Snapshot): void {
    this.seen = snapshot;
    this.#agreed = { seen: snapshot, merge: this.history.current };
    this.markWritten();
  }

  /** Records that the disk holds the merge. */
  markWritten(): void {
    this.append(QUIPU, { verb: 'workspace.written', patch: { parents: this.heads } }, []);
  }

  #actorOf({ name }: Author): string {
    return `${name}@${this.#ledger.home}`;
  }
}
