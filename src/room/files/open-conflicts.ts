import { abridged } from '../../common/abridged';
import { Emitter, type Disposable } from '../../common/emitter';
import { conflictsOf, letterOf, type Conflict } from '../../ledger/files/conflicts';
import { describeContent } from '../../ledger/files/content';
import type { FileHistory } from '../../ledger/files/history';
import { readHistory } from '../../ledger/files/read-history';
import type { Ledger } from '../../ledger/ledger';
import { readAll } from '../../ledger/reader';
import { ROOM_CHANNEL, type Hash } from '../../ledger/record';
import { QUIPU } from '../authors';
import { newId } from '../ids';
import type { RoomState } from '../room-state';
import type { Checkouts } from './checkouts';
import type { ConflictView } from './views';
import { writersOf } from './writers';

const LONGEST_DRAFT = 4000;

interface Contested {
  /** The `conflict.raised` record that points to the file. */
  pointer: { artifact: string; hash: Hash };
  conflicts: Conflict[];
}

/** The conflicts of all the room's files, without a fold of those that have none. */
export class OpenConflicts {
  readonly #byPath = new Map<string, Contested>();
  readonly #changed = new Emitter<void>();

  constructor(
    private readonly ledger: Ledger,
    private readonly state: RoomState,
    private readonly checkouts: Checkouts,
  ) {}

  /** By path, then by line. */
  get views(): ConflictView[] {
    return [...this.#byPath]
      .sort(([a], [b]) => (a < b ? -1 : 1))
      .flatMap(([path, { conflicts }]) => conflicts.map((each) => this.#viewOf(path, each)));
  }

  /** `artifacts` are those of the conflicts that are not closed. */
  async load(artifacts: string[]): Promise<void> {
    const { store, home } = this.ledger;
    for (const record of await readAll(store, { home, artifacts })) {
      if (record.verb === 'conflict.raised') {
        const { path } = record.patch;
        const pointer = { artifact: record.target.artifact, hash: record.hash };
        // In a file that has come to be denied or ignored, nobody could resolve them.
        const isTracked = await this.checkouts.tracks(this.checkouts.fileOf(path));
        const conflicts = isTracked ? conflictsOf(await readHistory(store, path, home)) : [];
        this.#byPath.set(path, { pointer, conflicts });
      }
    }
  }

  /** `cause` is the record that has just been added to the history. Answers with its conflicts. */
  update(path: string, history: FileHistory, cause: Hash): Conflict[] {
    const known = this.#byPath.get(path);
    const conflicts = conflictsOf(history);
    const draft = { author: QUIPU, channel: ROOM_CHANNEL };
    if (conflicts.length > 0) {
      const artifact = known?.pointer.artifact ?? `conflict:${newId()}`;
      const raised = { verb: 'conflict.raised', patch: { path } } as const;
      const { hash } =
        known?.pointer ?? this.ledger.append({ ...draft, ...raised, artifact, causes: [cause] });
      this.#byPath.set(path, { pointer: { artifact, hash }, conflicts });
    } else if (known) {
      const { artifact, hash } = known.pointer;
      const causes = [hash, cause];
      this.ledger.append({ ...draft, artifact, verb: 'conflict.closed', patch: {}, causes });
      this.#byPath.delete(path);
    }
    if (known ?? conflicts.length > 0) {
      this.#changed.emit();
    }
    return conflicts;
  }

  onDidChange(listener: () => void): Disposable {
    return this.#changed.on(listener);
  }

  #viewOf(path: string, { id, line, drafts }: Conflict): ConflictView {
    return {
      id,
      path,
      file: this.checkouts.fileOf(path),
      line,
      drafts: drafts.map(({ hash, hunks, content, isShown }, index) => ({
        letter: letterOf(index),
        hash,
        hunk: hunks[0]?.id ?? '',
        writers: writersOf(this.state, hunks),
        text: abridged(describeContent(content), LONGEST_DRAFT),
        isText: content.form.type === 'text',
        isShown,
      })),
      canWrite: drafts.some(({ content }) => content.form.type === 'text'),
    };
  }
}
