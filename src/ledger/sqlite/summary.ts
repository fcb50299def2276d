import type { Hash } from '../record';
import type { Query } from '../store';
import type { Connection } from './connection';
import { Filter } from './filter';

/** What is known of a volume's records without reading it. */
export interface Summary {
  firstSeq: number;
  lastSeq: number;
  firstTime: number;
  lastTime: number;
  /** The bytes of a `Filter` of the `KEYS`. */
  filter: Uint8Array;
}

const KEYS = `
  WITH pairs AS (
    SELECT channels.name AS channel, verbs.name AS verb
    FROM (SELECT DISTINCT channel, verb FROM entries)
    JOIN names AS channels ON channels.id = channel
    JOIN names AS verbs ON verbs.id = verb
  )
  SELECT 'hash ' || lower(hex(hash)) AS key FROM entries
  UNION ALL SELECT 'artifact ' || artifact FROM (SELECT DISTINCT artifact FROM entries)
  UNION ALL SELECT DISTINCT 'channel ' || channel FROM pairs
  UNION ALL SELECT DISTINCT 'verb ' || verb FROM pairs
  UNION ALL SELECT 'channel ' || channel || ' verb ' || verb FROM pairs`;

/** For a database that has entries. */
export function summarize(sql: Connection): Summary {
  const [range] = sql.rows<Omit<Summary, 'filter'>>(
    `SELECT min(seq) AS firstSeq, max(seq) AS lastSeq, min(time) AS firstTime, max(time) AS lastTime
      FROM entries INDEXED BY by_time`,
  ) as [Omit<Summary, 'filter'>];
  return { ...range, filter: Filter.of(sql.texts(KEYS)).bytes };
}

/** Passes on only what a volume may have an answer to. */
export class Sieve {
  readonly #summary: Summary;
  readonly #filter: Filter;

  constructor(summary: Summary) {
    this.#summary = summary;
    this.#filter = new Filter(summary.filter);
  }

  hashes(hashes: Hash[]): Hash[] {
    return hashes.filter((hash) => this.#filter.mayHave(`hash ${hash.toLowerCase()}`));
  }

  channels(channels: string[]): string[] {
    return channels.filter((channel) => this.#filter.mayHave(`channel ${channel}`));
  }

  /** The query without the verbs and artifacts that the volume lacks, unless nothing can match. */
  query(query: Query): Query | undefined {
    const { channel } = query;
    if (!this.#isInRange(query) || (channel !== undefined && !this.channels([channel]).length)) {
      return undefined;
    }
    const within = channel === undefined ? '' : `channel ${channel} `;
    const verbs = query.verbs?.filter((verb) => this.#filter.mayHave(`${within}verb ${verb}`));
    const artifacts = query.artifacts?.filter((name) => this.#filter.mayHave(`artifact ${name}`));
    return verbs?.length === 0 || artifacts?.length === 0
      ? undefined
      : { ...query, verbs, artifacts };
  }

  #isInRange({ after, before, arrivedAfter = 0 }: Query): boolean {
    const { firstTime, lastTime, lastSeq } = this.#summary;
    return (
      arrivedAfter < lastSeq &&
      (!after || after.time <= lastTime) &&
      (!before || before.time >= firstTime)
    );
  }
}
