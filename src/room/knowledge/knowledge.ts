import { Emitter, type Disposable } from '../../common/emitter';
import { messageOf } from '../../common/errors';
import type { Log } from '../../common/log';
import { Serial } from '../../common/serial';
import { sha256 } from '../../ledger/hash';
import { flagsOf, type Flags } from '../../ledger/knowledge/flags';
import { notesOf } from '../../ledger/knowledge/fold';
import type { Note } from '../../ledger/knowledge/note';
import { clashesIn, lossesIn, type Clash, type Loss } from '../../ledger/knowledge/rivals';
import type { Ledger } from '../../ledger/ledger';
import type { Entry } from '../../ledger/record';
import { NoteSources, SOURCE_VERBS, type FoldedNotes } from './sources';

export interface KnowledgeState {
  /** Oldest first. */
  notes: Note[];
  flags: Flags;
}

/** Keeps the room's notes folded. In a room without any it reads nothing after it has loaded. */
export class Knowledge implements Disposable {
  /** Differs whenever the notes do. Undefined while there are none. */
  revision: string | undefined;
  /** Undefined while there are none. */
  clashes: Clash[] | undefined;
  readonly #ledger: Ledger;
  readonly #reads = new Serial();
  readonly #changed = new Emitter<string[]>();
  readonly #lost = new Emitter<Loss>();
  readonly #subscriptions: Disposable[];
  #sources: NoteSources;
  #state: KnowledgeState = { notes: [], flags: new Map() };

  constructor(ledger: Ledger, log: Log) {
    this.#ledger = ledger;
    this.#sources = new NoteSources(ledger.store);
    const warn = (error: unknown): void =>
      log.warn(`Cannot read the room’s notes: ${messageOf(error)}`);
    const follow = (entries: Entry[]): void => void this.#follow(entries).catch(warn);
    this.#subscriptions = [
      ledger.onDidAppend(follow),
      ledger.onDidImport((records) => follow(records.filter(({ synced }) => !synced))),
      // As entries, since one that arrives erased still counts.
      ledger.onDidReceive((entries) => follow(entries.filter(({ unverified }) => !unverified))),
      ledger.members.onDidChange(() => void this.load().catch(warn)),
      ledger.erasures.onDidErase(() => void this.load().catch(warn)),
    ];
  }

  /** Forgets all, and reads it again unless it is given. */
  load(folded?: FoldedNotes): Promise<void> {
    const { store } = this.#ledger;
    return this.#reads.run(async () => {
      this.#sources = folded
        ? new NoteSources(store, folded.entries)
        : await NoteSources.read(store);
      this.#show(folded?.notes ?? this.#fold());
    });
  }

  /** With every record that is on disk folded in. */
  async current(): Promise<KnowledgeState> {
    await this.#reads.drained();
    return this.#state;
  }

  /** The listener gets the ids of the notes whose flag has come, gone or changed. */
  onDidChange(listener: (reflagged: string[]) => void): Disposable {
    return this.#changed.on(listener);
  }

  onDidLose(listener: (loss: Loss) => void): Disposable {
    return this.#lost.on(listener);
  }

  dispose(): void {
    this.#subscriptions.forEach((subscription) => subscription.dispose());
  }

  async #follow(entries: Entry[]): Promise<void> {
    if (entries.some(({ verb }) => SOURCE_VERBS.includes(verb))) {
      await this.#reads.run(async () => {
        if (await this.#sources.add(entries)) {
          this.#show(this.#fold());
        }
      });
    }
  }

  #fold(): Note[] {
    const { home, members } = this.#ledger;
    return notesOf(this.#sources.entries, home, members.membership);
  }

  #show(notes: Note[]): void {
    const revision = notes.length > 0 ? sha256(JSON.stringify(notes)) : undefined;
    if (revision === this.revision) {
      return;
    }
    const before = this.#state.flags;
    const flags = flagsOf(notes);
    const reflagged = [...new Set([...before.keys(), ...flags.keys()])].filter(
      (id) => JSON.stringify(before.get(id)) !== JSON.stringify(flags.get(id)),
    );
    const known = new Set(lossesIn(this.#state.notes).map(({ note }) => note.id));
    const clashes = clashesIn(notes);
    this.#state = { notes, flags };
    this.clashes = clashes.length > 0 ? clashes : undefined;
    this.revision = revision;
    this.#changed.emit(reflagged);
    lossesIn(notes)
      .filter(({ note }) => !known.has(note.id))
      .forEach((loss) => this.#lost.emit(loss));
  }
}
