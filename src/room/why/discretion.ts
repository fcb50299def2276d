import { remembered } from '../../common/remembered';
import { pathOfArtifact } from '../../ledger/files/patches';
import { homeOf } from '../../ledger/folds/actor';
import { isRewound } from '../../ledger/folds/frontier';
import { actorForFolds } from '../../ledger/folds/imported-actor';
import type { Position } from '../../ledger/folds/order';
import type { Row } from '../../ledger/folds/rows';
import { rowsOf } from '../../ledger/folds/transcript';
import { readFrontier } from '../../ledger/read-frontier';
import { readAll } from '../../ledger/reader';
import { ROOM_CHANNEL, understand, type Entry } from '../../ledger/record';
import { TOOL_SERVER } from '../../policy/defaults';
import { foldTool } from '../../policy/rulebook';
import type { RoomParts } from '../parts';

/**
 * The links of a chain. Anything else, such as a reply or a command's output, may quote a file, and
 * so may a verb that is added later. Notes are left out too: an agent gets those with their standing.
 */
const TELLABLE =
  /^(channel\.message|message\.edited|mail\.sent|turn\.(prompted|replied)|tool\..*|workspace\.edit|merge\.resolve)$/;

/** These calls spell a note out, whatever has become of it since. */
const NOTING_CALLS = ['add-note', 'invalidate-note'].map((name) =>
  foldTool(`mcp__${TOOL_SERVER}__${name}`),
);

const IS_UNTOLD = 'Agents are not told what this kind of record says.';
const IS_REWOUND = 'It was rewound.';
const IS_DENIED = 'It is about something that the rules or the owner deny.';

/** Decides which records may be put into words for an agent. One serves for one answer. */
export class Discretion {
  readonly #frontierOf = remembered((scope: string) => readFrontier(this.room.ledger.store, scope));

  constructor(private readonly room: RoomParts) {}

  /** Why the agent is not told what the record says, if it is not. */
  async objectionTo(entry: Entry): Promise<string | undefined> {
    const { ledger } = this.room;
    if (homeOf(actorForFolds(entry)) !== ledger.home) {
      return entry.synced ? 'It was made on another machine.' : 'It was imported.';
    }
    if (!TELLABLE.test(entry.verb) || quotesWatch(entry)) {
      return IS_UNTOLD;
    }
    if (entry.channel !== ROOM_CHANNEL) {
      return this.#objectionInConversation(entry);
    }
    if (entry.verb !== 'mail.sent') {
      return (await this.#denies([pathOfArtifact(entry.target.artifact)])) ? IS_DENIED : undefined;
    }
    // A message between agents is the room's, but its words are those of the call that sent it.
    const calls = await ledger.store.get(entry.caused_by);
    const rewound = await Promise.all(calls.map((call) => this.#isRewound(call.channel, call)));
    return rewound.includes(true) ? IS_REWOUND : undefined;
  }

  async #objectionInConversation(entry: Entry): Promise<string | undefined> {
    const artifacts = [entry.target.artifact];
    const [row] = rowsOf(await readAll(this.room.ledger.store, { artifacts }));
    // A message that was queued is older than its place in the conversation.
    if (await this.#isRewound(entry.channel, row?.position ?? entry)) {
      return IS_REWOUND;
    }
    if (row?.kind === 'tool') {
      if (row.call.kind === 'other' && NOTING_CALLS.includes(foldTool(row.call.name))) {
        return IS_UNTOLD;
      }
      const changed = row.changes?.files.map(({ path }) => path) ?? [];
      return row.status === 'denied' || (await this.#denies(changed)) ? IS_DENIED : undefined;
    }
    return isUnsent(entry, row) ? 'No agent was sent these words.' : undefined;
  }

  async #isRewound(scope: string, position: Position): Promise<boolean> {
    return isRewound(await this.#frontierOf(scope), position);
  }

  async #denies(paths: string[]): Promise<boolean> {
    const { checkouts } = this.room.files;
    const verdicts = paths.map((path) => checkouts.isDenied(checkouts.fileOf(path)));
    return (await Promise.all(verdicts)).includes(true);
  }
}

/** Whether it is a prompt that holds the output of a watched command. */
function quotesWatch(entry: Entry): boolean {
  const record = understand(entry);
  return record?.verb === 'turn.prompted' && record.patch.own?.watches !== undefined;
}

/** Whether it is a message that still waits, was dropped, or was given other words. */
function isUnsent(entry: Entry, row: Row | undefined): boolean {
  const record = understand(entry);
  if (record?.verb !== 'channel.message' && record?.verb !== 'message.edited') {
    return false;
  }
  return row?.kind !== 'message' || row.isQueued || row.isDropped || row.text !== record.patch.text;
}
