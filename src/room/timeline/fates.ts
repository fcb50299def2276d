import { remembered } from '../../common/remembered';
import type { FileHistory } from '../../ledger/files/history';
import { pathOfArtifact } from '../../ledger/files/patches';
import { readHistory } from '../../ledger/files/read-history';
import { homeOf } from '../../ledger/folds/actor';
import { isRewound, type Frontier } from '../../ledger/folds/frontier';
import { actorForFolds } from '../../ledger/folds/imported-actor';
import type { Position } from '../../ledger/folds/order';
import { readFrontier } from '../../ledger/read-frontier';
import { readLatest } from '../../ledger/reader';
import { ROOM_CHANNEL, type Entry, type Hash } from '../../ledger/record';
import type { Store } from '../../ledger/store';
import { lostEdits } from './lost-edits';
import type { Mark } from './views';

export type HistoryOf = (path: string, home: string) => Promise<FileHistory>;

const REWOUND: Mark = {
  name: 'rewound',
  reason: 'The conversation was rewound to before it, so the agent no longer knows of it.',
};

/** What was said and done. A rewind leaves a conversation's title, settings and rules in force. */
const REWINDABLE =
  /^(turn|text|call|plan|usage|question|shell|session|past|rewind|inbox|note|told):/;

/** Says what later records have made of a record. It folds each thing once, so it goes out of date. */
export class Fates {
  readonly #store: Store;
  readonly #frontierOf: (scope: string) => Promise<Frontier>;
  readonly #lostIn: (path: string, home: string) => Promise<Map<Hash, Mark>>;

  constructor(store: Store, historyOf: HistoryOf = (path, home) => readHistory(store, path, home)) {
    this.#store = store;
    this.#frontierOf = remembered((scope) => readFrontier(store, scope));
    this.#lostIn = remembered(async (path, home) => lostEdits(await historyOf(path, home)));
  }

  async of(entry: Entry): Promise<Mark[]> {
    const marks = [await this.#rewound(entry), await this.#lost(entry)];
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
    return entry.verb === 'workspace.edit'
      ? (await this.#lostIn(pathOfArtifact(entry.target.artifact), home)).get(entry.hash)
      : undefined;
  }
}

/** For plain text. The marks come first, where nothing that a record says can pose as one. */
export function withMarks(text: string, marks: Mark[]): string {
  return [...marks.map(({ name }) => `[${name}]`), text].join(' ');
}
