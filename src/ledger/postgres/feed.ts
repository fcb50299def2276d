import { MAX_ROW_BYTES } from './bounds';
import type { Connection } from './connection';
import { advance, FIRST_SEQ, type Cursor } from './cursor';
import { DatabaseFailure } from './failure';
import { read, ROW_JSON, type Reading, type StoredRow } from './row';
import { IS_KNOWN_VERSION, refuseNewer, VERSION } from './schema';
import type { Witness, Witnesses } from './witnesses';

const PAGE_ROWS = 1000;
const PAGE_BYTES = 8 * 1024 * 1024;
/** It may rewrite every row of the room. */
const RESTAMP_MS = 10 * 60_000;

/** `hash` is the row's own claim, cut to 64 characters. A `fault` goes on from "The row". */
export type FeedRow = Reading & { hash: string };

export interface FeedPage {
  /** Not checked in any way. A row comes again whenever it is changed. */
  rows: FeedRow[];
  /** Plain data, to be kept once the rows are. */
  cursor: Cursor;
  /** About how many rows are still to come. It is 0 only if there are none. */
  remaining: number;
  /** The database has lost rows or is another. This page is its first, and all is to be pushed. */
  wasReset: boolean;
}

/** The first `limit` rows of each gap and after the head. `$1` to `$5` come from `#where`. */
const unread = (limit: string): string => `
  SELECT late.* FROM unnest($2::xid8[], $3::bigint[]) AS gap (tx, seq), LATERAL (
    SELECT tx, seq, size FROM quipu.records WHERE room = $1 AND tx = gap.tx AND seq > gap.seq
    ORDER BY tx, seq LIMIT ${limit}
  ) AS late
  UNION ALL (
    SELECT tx, seq, size FROM quipu.records
    WHERE room = $1 AND (tx, seq) > ($4::xid8, $5::bigint)
      AND tx < pg_snapshot_xmax(pg_current_snapshot())
    ORDER BY tx, seq LIMIT ${limit}
  )`;

/** One statement, so that the rows and the open transactions are those of one moment. */
const PAGE = `
  WITH next AS (
    SELECT * FROM (${unread('$6 + 1')}) AS unread ORDER BY tx, seq LIMIT $6 + 1
  ), measured AS (
    SELECT tx, seq, row_number() OVER earlier AS number,
      sum(least(size, ${MAX_ROW_BYTES})) OVER earlier - least(size, ${MAX_ROW_BYTES}) AS before
    FROM next WINDOW earlier AS (ORDER BY tx, seq)
  )
  SELECT
    (${VERSION}) AS version,
    concat_ws('.', 'quipu.records'::regclass::oid, (SELECT min(xmin::text) FROM quipu.format),
      (SELECT tx FROM quipu.losses WHERE room = $1)) AS epoch,
    $4::xid8 < pg_snapshot_xmax(pg_current_snapshot()) AND NOT EXISTS (
      SELECT FROM unnest($7::bigint[], $8::text[]) AS witness (seq, arrived)
      WHERE witness.arrived IS DISTINCT FROM
        (SELECT extract(epoch FROM arrived)::text FROM quipu.records WHERE seq = witness.seq)
    ) AS "isIntact",
    ARRAY(SELECT pg_snapshot_xip(pg_current_snapshot())::text) AS open,
    (SELECT count(*)::integer FROM next) AS found,
    (SELECT coalesce(json_agg((
      SELECT json_build_object('tx', tx::text, 'seq', seq::text, 'hash', left(hash, 64),
        'arrived', extract(epoch FROM arrived)::text, 'isOwn', tx = ANY($9::xid8[]),
        'row', CASE WHEN tx <> ALL($9::xid8[]) THEN ${ROW_JSON} END)
      FROM quipu.records AS found WHERE seq = measured.seq
    ) ORDER BY number), '[]') FROM measured WHERE number <= $6 AND before < ${PAGE_BYTES}) AS rows`;

const COUNT = `SELECT count(*)::integer AS count FROM (${unread('ALL')}) AS unread`;

/** A dump brings along the transaction numbers of its old server. The trigger gives new ones. */
const RESTAMP = `UPDATE quipu.records SET tx = tx
  WHERE room = $1 AND tx >= pg_snapshot_xmax(pg_current_snapshot()) AND ${IS_KNOWN_VERSION}`;

interface Answer {
  version: number | null;
  epoch: string;
  isIntact: boolean;
  open: string[];
  found: number;
  rows: (Witness & { tx: string; hash: string; isOwn: boolean; row: StoredRow | null })[];
}

/** Every row of a room that was inserted or changed, in an order that a cursor can follow. */
export class Feed {
  constructor(
    private readonly connection: Connection,
    private readonly room: string,
    private readonly witnesses: Witnesses,
  ) {}

  /**
   * Without a cursor it begins at the start. An append is known to have lasted once a read that
   * began after it has answered with nothing remaining, and without `wasReset`.
   */
  read(cursor: Cursor | undefined, limit = PAGE_ROWS): Promise<FeedPage> {
    return this.#read(cursor, limit, []);
  }

  /** The same without the rows that this very store has inserted, unless they were changed since. */
  async readOthers(cursor: Cursor | undefined): Promise<FeedPage> {
    const own = [...this.witnesses.transactions];
    const page = await this.#read(cursor, PAGE_ROWS, own);
    if (page.remaining === 0 || page.wasReset) {
      own.forEach((tx) => this.witnesses.transactions.delete(tx));
    }
    return page;
  }

  async #read(cursor: Cursor | undefined, limit: number, own: string[]): Promise<FeedPage> {
    const written = this.witnesses.list();
    if (!cursor) {
      await this.#restamp();
    }
    const answer = await this.#ask(cursor, limit, written, own);
    refuseNewer(answer.version);
    const wasReset = !answer.isIntact || (cursor !== undefined && cursor.epoch !== answer.epoch);
    const page = wasReset ? await this.#readAgain(limit) : await this.#pageOf(answer, cursor);
    // Until the cursor has passed those rows, nothing else would show their loss.
    if (page.remaining === 0 || wasReset) {
      this.witnesses.forget(written);
    }
    return { ...page, wasReset };
  }

  async #readAgain(limit: number): Promise<Omit<FeedPage, 'wasReset'>> {
    await this.#restamp();
    return this.#pageOf(await this.#ask(undefined, limit, []), undefined);
  }

  async #restamp(): Promise<void> {
    await this.connection.rows({ text: RESTAMP, values: [this.room], patienceMs: RESTAMP_MS });
  }

  async #ask(
    cursor: Cursor | undefined,
    limit: number,
    written: Witness[],
    own: string[] = [],
  ): Promise<Answer> {
    const witnesses = cursor?.head ? [cursor.head, ...written] : written;
    const seqs = witnesses.map(({ seq }) => seq);
    const arrivals = witnesses.map(({ arrived }) => arrived);
    const values = [...this.#where(cursor), limit, seqs, arrivals, own];
    const [answer] = await this.connection.rows<Answer>({ name: 'page', text: PAGE, values });
    if (!answer) {
      throw new DatabaseFailure('other', 'The database gave no answer.');
    }
    return answer;
  }

  async #pageOf(answer: Answer, from: Cursor | undefined): Promise<Omit<FeedPage, 'wasReset'>> {
    const { epoch, open, found, rows } = answer;
    const end = rows.at(-1);
    const last = end && { tx: end.tx, seq: end.seq, arrived: end.arrived };
    const isCut = found > rows.length;
    const cursor = advance(from ?? { epoch, gaps: [], remaining: 0 }, { last, isCut, open });
    const counted = cursor.remaining - rows.length;
    // Counting for every page would make catching up quadratic.
    const remaining = isCut ? (counted > 0 ? counted : await this.#count(cursor)) : 0;
    return {
      rows: rows.flatMap(({ hash, isOwn, row }) => (isOwn ? [] : { hash, ...read(row) })),
      cursor: { ...cursor, remaining },
      remaining,
    };
  }

  async #count(cursor: Cursor): Promise<number> {
    const values = this.#where(cursor);
    const [answer] = await this.connection.rows<{ count: number }>({ text: COUNT, values });
    return answer?.count ?? 0;
  }

  #where(cursor: Cursor | undefined): unknown[] {
    const { gaps = [], head = { tx: '0', seq: FIRST_SEQ } } = cursor ?? {};
    return [this.room, gaps.map(({ tx }) => tx), gaps.map(({ seq }) => seq), head.tx, head.seq];
  }
}
