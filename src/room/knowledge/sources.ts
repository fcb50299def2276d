import { FRONTIER_VERBS } from '../../ledger/folds/frontier';
import { NOTE_VERBS } from '../../ledger/knowledge/fold';
import type { Note } from '../../ledger/knowledge/note';
import { readEntries } from '../../ledger/reader';
import { ROOM_CHANNEL, type Entry, type Hash } from '../../ledger/record';
import type { Store } from '../../ledger/store';

/** Those of notes, and of what changes how they stand or who wrote them. */
export const SOURCE_VERBS: string[] = [...NOTE_VERBS, ...FRONTIER_VERBS, 'agent.identity'];

/** A room's notes, with the entries that they are folded from. */
export interface FoldedNotes {
  entries: Entry[];
  notes: Note[];
}

/** The entries that `notesOf` needs. In a room without notes there are none. */
export class NoteSources {
  readonly #entries = new Map<Hash, Entry>();
  /** The conversations whose frontier is among the entries. */
  readonly #channels = new Set<string>();

  /** `entries` are those of another of these. */
  constructor(
    private readonly store: Store,
    entries: Entry[] = [],
  ) {
    this.#keep(entries);
  }

  static async read(store: Store): Promise<NoteSources> {
    const sources = new NoteSources(store);
    await sources.add(await readEntries(store, { verbs: NOTE_VERBS }));
    return sources;
  }

  get entries(): Entry[] {
    return [...this.#entries.values()];
  }

  /** Takes any new entries, and answers whether some of them bear on the notes. */
  async add(arrivals: Entry[]): Promise<boolean> {
    const { store } = this;
    const notes = arrivals.filter(isNote);
    const channels = new Set(channelsOf(notes).filter((channel) => !this.#channels.has(channel)));
    const isFirst = this.#entries.size === 0 && notes.length > 0;
    const read = await Promise.all([
      isFirst ? readEntries(store, { verbs: ['agent.identity'] }) : [],
      ...[...channels].map((channel) => readEntries(store, { channel, verbs: FRONTIER_VERBS })),
    ]);
    // A member's conversation may be opened, as it seems here, after it has written a note.
    const settings = arrivals.filter(({ verb, channel }) =>
      verb === 'agent.identity'
        ? this.#entries.size > 0
        : (FRONTIER_VERBS as string[]).includes(verb) && this.#channels.has(channel),
    );
    this.#keep([...notes, ...settings, ...read.flat()]);
    return notes.length + settings.length > 0;
  }

  #keep(entries: Entry[]): void {
    entries.forEach((entry) => this.#entries.set(entry.hash, entry));
    channelsOf(entries.filter(isNote)).forEach((channel) => this.#channels.add(channel));
  }
}

function isNote({ verb }: Entry): boolean {
  return (NOTE_VERBS as string[]).includes(verb);
}

function channelsOf(notes: Entry[]): string[] {
  return notes.map(({ channel }) => channel).filter((channel) => channel !== ROOM_CHANNEL);
}
