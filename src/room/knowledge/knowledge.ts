import { Emitter, type Disposable } from '../../common/emitter';
import { messageOf } from '../../common/errors';
import type { Log } from '../../common/log';
import { Serial } from '../../common/serial';
import { FRONTIER_VERBS } from '../../ledger/folds/frontier';
import { sha256 } from '../../ledger/hash';
import { flagsOf, type Flags } from '../../ledger/knowledge/flags';
import { NOTE_VERBS, notesOf } from '../../ledger/knowledge/fold';
import type { Note } from '../../ledger/knowledge/note';
import type { Ledger } from '../../ledger/ledger';
import { readEntries } from '../../ledger/reader';
import { ROOM_CHANNEL, type Entry, type Hash } from '../../ledger/record';
import type { Verb } from '../../ledger/verbs';

/** What changes how notes stand, or who wrote them, without being a record of theirs. */
const SETTING_VERBS: Verb[] = ['frontier.rewind', 'agent.identity'];

export interface KnowledgeState {
  /** Oldest first. */
  notes: Note[];
  flags: Flags;
}

/** Keeps the room's notes folded. In a room without any it reads nothing after it has loaded. */
export class Knowledge implements Disposable {
  /** Differs whenever the notes do. Undefined while there are none. */
  revision: string | undefined;
  readonly #ledger: Ledger;
  readonly #entries = new Map<Hash, Entry>();
  /** The conversations whose frontier is among the entries. */
  readonly #channels = new Set<string>();
  readonly #reads = new Serial();
  readonly #changed = new Emitter<string[]>();
  readonly #subscriptions: Disposable[];
  #state: KnowledgeState = { notes: [], flags: new Map() };

  constructor(ledger: Ledger, log: Log) {
    this.#ledger = ledger;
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

  /** Forgets all, and reads it again. */
  load(): Promise<void> {
    return this.#reads.run(async () => {
      const entries = await readEntries(this.#ledger.store, { verbs: NOTE_VERBS });
      this.#entries.clear();
      this.#channels.clear();
      await this.#add(entries);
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

  dispose(): void {
    this.#subscriptions.forEach((subscription) => subscription.dispose());
  }

  async #follow(records: Entry[]): Promise<void> {
    const isOf = (verbs: string[], { verb }: Entry): boolean => verbs.includes(verb);
    const hasNotes = records.some((record) => isOf(NOTE_VERBS, record));
    // A member's conversation may be opened, as it seems here, after it has written a note.
    const openings = records.filter(({ verb, synced }) => synced && verb === 'scope.opened');
    const others = records.filter((each) => isOf(NOTE_VERBS, each) || isOf(SETTING_VERBS, each));
    if (others.length + openings.length > 0) {
      await this.#reads.run(async () => {
        const relevant = [
          ...others,
          ...openings.filter(({ channel }) => this.#channels.has(channel)),
        ];
        if (hasNotes || (this.#entries.size > 0 && relevant.length > 0)) {
          await this.#add(relevant);
        }
      });
    }
  }

  async #add(entries: Entry[]): Promise<void> {
    const channels = new Set(
      entries
        .filter(({ verb, channel }) => verb.startsWith('knowledge.') && channel !== ROOM_CHANNEL)
        .map(({ channel }) => channel)
        .filter((channel) => !this.#channels.has(channel)),
    );
    const isFirst = this.#entries.size === 0 && entries.length > 0;
    const settings = await Promise.all([
      isFirst ? readEntries(this.#ledger.store, { verbs: ['agent.identity'] }) : [],
      ...[...channels].map((channel) =>
        readEntries(this.#ledger.store, { channel, verbs: FRONTIER_VERBS }),
      ),
    ]);
    channels.forEach((channel) => this.#channels.add(channel));
    [...entries, ...settings.flat()].forEach((entry) => this.#entries.set(entry.hash, entry));
    this.#refold();
  }

  #refold(): void {
    const { home, members } = this.#ledger;
    const notes = notesOf([...this.#entries.values()], home, members.membership);
    const revision = notes.length > 0 ? sha256(JSON.stringify(notes)) : undefined;
    if (revision === this.revision) {
      return;
    }
    const before = this.#state.flags;
    const flags = flagsOf(notes);
    const reflagged = [...new Set([...before.keys(), ...flags.keys()])].filter(
      (id) => JSON.stringify(before.get(id)) !== JSON.stringify(flags.get(id)),
    );
    this.#state = { notes, flags };
    this.revision = revision;
    this.#changed.emit(reflagged);
  }
}
