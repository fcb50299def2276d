import { remembered } from '../../common/remembered';
import type { FileHistory } from '../../ledger/files/history';
import { pathOfArtifact } from '../../ledger/files/patches';
import { readHistory } from '../../ledger/files/read-history';
import { homeOf } from '../../ledger/folds/actor';
import { isRewound, type Frontier } from '../../ledger/folds/frontier';
import { actorForFolds } from '../../ledger/folds/imported-actor';
import type { Position } from '../../ledger/folds/order';
import type { Note } from '../../ledger/knowledge/note';
import { readFrontier } from '../../ledger/read-frontier';
import { readLatest } from '../../ledger/reader';
import { ROOM_CHANNEL, type Entry, type Hash } from '../../ledger/record';
import type { Store } from '../../ledger/store';
import { lostEdits } from './lost-edits';
import { lostNotes, readNotes } from './lost-notes';
import type { Mark } from './views';

/** Each record is judged among those of its own home. */
export interface Folds {
  history: (path: string, home: string) => Promise<FileHistory>;
  notes: (home: string) => Promise<Note[]>;
}

const REWOUND: Mark = {
  name: 'rewound',
  reason: 'The conversation was rewound to before it, so the agent no longer knows of it.',
};

/** What was said and done. A rewind leaves a conversation's title, settings and rules in force. */
const REWINDABLE =
  /^(turn|text|call|plan|usage|question|shell|session|past|rewind|inbox|note|told|watch):/;

/** Says what later records have made of a record. It folds each thing once, so it goes out of date. */
export class Fates {
  readonly #store: Store;
  readonly #frontierOf: (scope: string) => Promise<Frontier>;
  readonly #lostEdits: (path: string, home: string) => Promise<Map<Hash, Mark>>;
  readonly #lostNotes: (home: string) => Promise<Map<Hash, Mark>>;

  constructor(store: Store, folds: Folds = foldsIn(store)) {
    this.#store = store;
    this.#frontierOf = remembered((scope) => readFrontier(store, scope));
    this.#lostEdits = remembered(async (path, home) => lostEdits(await folds.history(path, home)));
    this.#lostNotes = remembered(async (home) => lostNotes(await folds.notes(home)));
  }

  async of(entry: Entry): Promise<Mark[]> {
    if (entry.unverified) {
      return [];
    }
    const rewound = await this.#rewound(entry);
    const lost = await this.#lost(entry);
    const marks = rewound && lost?.name === rewound.name ? [rewound] : [rewound, lost];
    return marks.filter((mark) => mark !== undefined);
  }

  async #rewound(entry: Entry): Promise<Mark | undefined> {
    const { channel, target, verb } = entry;
    const isCheckpoint = verb === 'frontier.checkpoint' || verb === 'frontier.unpinned';
    if (channel === ROOM_CHANNEL || isCheckpoint || !REWINDABLE.test(target.artifact)) {
      return undefined;
    }
    const frontier = await this.#frontierOf(channel);
    return frontier.rewound.length > 0 && isRewound(frontier, await this.#placeOf(entry))
      ? REWOUND
      : undefined;
  }

  /** A message may have waited in the queue, and enters the conversation with its prompt. */
  async #placeOf(entry: Entry): Promise<Position> {
    if (entry.verb !== 'channel.message' && entry.verb !== 'message.edited') {
      return entry;
    }
    const prompt = { artifacts: [entry.target.artifact], verbs: ['turn.prompted'] };
    return (await readLatest(this.#store, prompt)) ?? entry;
  }

  async #lost(entry: Entry): Promise<Mark | undefined> {
    const home = homeOf(actorForFolds(entry));
    switch (entry.verb) {
      case 'workspace.edit':
        return (await this.#lostEdits(pathOfArtifact(entry.target.artifact), home)).get(entry.hash);
      case 'knowledge.append':
        return (await this.#lostNotes(home)).get(entry.hash);
      default:
        return undefined;
    }
  }
}

export function foldsIn(store: Store): Folds {
  return {
    history: (path, home) => readHistory(store, path, home),
    notes: (home) => readNotes(store, home),
  };
}

/** For plain text. The marks come first, where nothing that a record says can pose as one. */
export function withMarks(text: string, marks: Mark[]): string {
  return [
    ...marks.map(({ name, detail }) => (detail ? `[${name}: ${detail}]` : `[${name}]`)),
    text,
  ].join(' ');
}
