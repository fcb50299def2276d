import type { Position } from '../../src/ledger/folds/order';
import { Identity } from '../../src/ledger/identity';
import { Ledger, type Author, type Statement } from '../../src/ledger/ledger';
import { ROOM_CHANNEL, type Hash } from '../../src/ledger/record';
import { openSqliteStore } from '../../src/ledger/sqlite/sqlite-store';
import { agentAuthor, OWNER, QUIPU } from '../../src/room/authors';
import type { RoomClient } from '../../src/room/client';
import type { TimelineFilter } from '../../src/room/timeline/commands';
import type { TimelineItem, ToldRecord } from '../../src/room/timeline/views';
import type { Site } from './room';
import { DIST } from './sandbox';

interface Reading {
  filter?: TimelineFilter;
  direction?: 'older' | 'newer';
  limit?: number;
}

/** The whole timeline, oldest first, read page by page and with each record's fates. */
export async function readTimeline(
  room: RoomClient,
  { filter, direction = 'older', limit = 50 }: Reading = {},
): Promise<TimelineItem[]> {
  const items = new Map<string, TimelineItem>();
  let from: Position | undefined;
  for (let hasMore = true; hasMore;) {
    const page = await room.run({ type: 'timelinePage', direction, from, filter, limit });
    const hashes = page.items.map(({ hash }) => hash);
    const { fates } = await room.run({ type: 'timelineFates', hashes });
    for (const item of page.items) {
      items.set(item.hash, { ...item, marks: [...(fates[item.hash] ?? []), ...item.marks] });
    }
    from = direction === 'older' ? page.examined?.first : page.examined?.last;
    hasMore = page.hasMore;
  }
  return [...items.values()].sort((a, b) => a.time - b.time);
}

/** A record in one line. */
export function lineOf({ marks, name, deed, quote }: ToldRecord): string {
  const words = [...marks.map((mark) => `[${mark.name}]`), name, deed, quote && `> ${quote}`];
  return words.filter(Boolean).join(' ');
}

/** Writes to the ledger of a room that is closed, under the key of a home. */
export async function writeLedger(
  { ledgerFolder, log }: Pick<Site, 'ledgerFolder' | 'log'>,
  home: string,
  write: (ledger: Ledger) => unknown,
): Promise<void> {
  const store = await openSqliteStore({ directory: ledgerFolder, dist: DIST, log });
  const ledger = new Ledger(store, await Identity.load(home));
  try {
    await write(ledger);
  } finally {
    await ledger.close();
  }
}

/** Undoes what a turn has changed, or brings it back. */
export async function reverseTurn(
  room: RoomClient,
  turn: string,
  direction: 'undo' | 'redo' = 'undo',
): Promise<void> {
  const reversal = { subject: { turn }, direction };
  const { token } = await room.run({ type: 'previewReversal', ...reversal });
  await room.run({ type: 'reverseChanges', ...reversal, token });
}

/** Writes a script of records for one conversation, as a room would. */
export class Script {
  static readonly AGENT = agentAuthor('ada');
  #last: Hash;
  #count = 0;

  constructor(
    private readonly ledger: Ledger,
    readonly scope = 'talk',
  ) {
    const identity = { id: 'ada', name: 'Ada', type: 'scripted' };
    const statement = { verb: 'agent.identity', patch: identity } as const;
    const draft = { author: OWNER, channel: ROOM_CHANNEL, artifact: 'agent:ada', causes: [] };
    this.#last = ledger.append({ ...statement, ...draft }).hash;
    this.add(OWNER, `scope:${scope}`, { verb: 'scope.opened', patch: { agent: 'ada' } });
  }

  /** Each record is caused by the one before. */
  add(author: Author, artifact: string, statement: Statement): Hash {
    const draft = { author, channel: this.scope, artifact, causes: [this.#last] };
    this.#last = this.ledger.append({ ...statement, ...draft }).hash;
    return this.#last;
  }

  /** A message, and a reply in these segments. */
  turn(text: string, ...segments: string[]): void {
    const id = `${this.scope}${++this.#count}`;
    this.add(OWNER, `turn:${id}`, { verb: 'channel.message', patch: { text } });
    this.add(QUIPU, `turn:${id}`, { verb: 'turn.prompted', patch: {} });
    let offset = 0;
    for (const segment of segments) {
      const patch = { offset, text: segment };
      this.add(Script.AGENT, `text:${id}/1`, { verb: 'turn.said', patch });
      offset += segment.length;
    }
    const patch = { stopReason: 'end_turn' };
    this.add(Script.AGENT, `turn:${id}`, { verb: 'turn.replied', patch });
  }
}
