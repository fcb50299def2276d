import type { SqlValue } from 'sql.js';
import { splitHome } from '../folds/imported-actor';
import type { Query } from '../store';

export interface Selection {
  sql: string;
  parameters: SqlValue[];
}

/** `except` has the `seq` of entries to pass over. */
export type TableQuery = Query & { except?: number[] };

// A list is one JSON parameter, so that its length neither changes the SQL nor meets a limit.
const LIST = 'SELECT value FROM json_each(?)';
// SQLite prepares a statement anew whenever a bare parameter of LIMIT is bound.
const LIMIT = 'LIMIT CAST(? AS INTEGER)';
const NAMED = `SELECT id FROM names WHERE name IN (${LIST})`;
const ID_OF_NAME = 'SELECT id FROM names WHERE name = ?';
const OF_HOME = `author IN (SELECT id FROM authors WHERE home = ?)
  AND extra ->> 'imported' IS ?`;

/** SQL for the `seq`, `time` and `hash` of each entry that matches, in order. */
export function select(query: TableQuery): Selection {
  if (query.arrivedAfter !== undefined) {
    return selectArrivals(query, query.arrivedAfter);
  }
  const verbs = [...new Set(query.verbs)];
  if (verbs.length < 2 || query.artifacts) {
    return selectRun(query);
  }
  // An index is in order of time only within one verb, so each is read up to the limit and merged.
  const runs = verbs.map((verb) => selectRun({ ...query, verbs: [verb] }));
  const union = runs.map(({ sql }) => `SELECT * FROM (${sql})`).join(' UNION ALL ');
  return ordered(union, runs, query);
}

/** SQL for the artifact of each entry that matches, once, whatever the limit. */
export function selectArtifacts(query: TableQuery): Selection {
  const conditions = conditionsOf(query);
  return {
    sql: `SELECT DISTINCT artifact FROM ${matching(query, conditions)}`,
    parameters: conditions.flatMap(({ parameters }) => parameters),
  };
}

function selectArrivals(query: TableQuery, seq: number): Selection {
  const conditions = [{ sql: 'seq > ?', parameters: [seq] }, ...conditionsOf(query)];
  const where = conditions.map(({ sql }) => sql).join(' AND ');
  const direction = query.newestFirst ? 'DESC' : 'ASC';
  return {
    sql: `SELECT seq, time, hash FROM entries AS found NOT INDEXED WHERE ${where}
      ORDER BY seq ${direction} ${LIMIT}`,
    parameters: [...conditions.flatMap(({ parameters }) => parameters), query.limit],
  };
}

function selectRun(query: TableQuery): Selection {
  const conditions = conditionsOf(query);
  return ordered(`SELECT seq, time, hash FROM ${matching(query, conditions)}`, conditions, query);
}

function matching(query: Query, conditions: Selection[]): string {
  const where = conditions.map(({ sql }) => sql).join(' AND ') || 'true';
  return `entries AS found INDEXED BY ${indexFor(query)} WHERE ${where}`;
}

function ordered(sql: string, parts: Selection[], { newestFirst, limit }: Query): Selection {
  const direction = newestFirst ? 'DESC' : 'ASC';
  return {
    sql: `${sql} ORDER BY time ${direction}, hash ${direction} ${LIMIT}`,
    parameters: [...parts.flatMap(({ parameters }) => parameters), limit],
  };
}

/** Named, because without statistics SQLite may walk all of time to save itself a sort. */
function indexFor({ artifacts, channel, verbs }: Query): string {
  if (artifacts) {
    return 'by_artifact';
  }
  if (channel !== undefined) {
    return verbs ? 'by_channel_and_verb' : 'by_channel';
  }
  return verbs ? 'by_verb' : 'by_time';
}

function conditionsOf(query: TableQuery): Selection[] {
  const { channel, artifacts, verbs, unless, home, after, before, except } = query;
  const conditions: Selection[] = [];
  const add = (sql: string, ...parameters: SqlValue[]): void => {
    conditions.push({ sql, parameters });
  };
  if (channel !== undefined) {
    add(`channel = (${ID_OF_NAME})`, channel);
  }
  if (artifacts) {
    add(`artifact IN (${LIST})`, JSON.stringify(artifacts));
  }
  if (verbs?.length === 1) {
    add(`verb = (${ID_OF_NAME})`, ...verbs);
  } else if (verbs) {
    add(`verb IN (${NAMED})`, JSON.stringify(verbs));
  }
  if (home !== undefined) {
    add(OF_HOME, ...homeParameters(home));
  }
  if (after) {
    add('time >= ? AND (time > ? OR hex(hash) > upper(?))', after.time, after.time, after.hash);
  }
  if (before) {
    add('time <= ? AND (time < ? OR hex(hash) < upper(?))', before.time, before.time, before.hash);
  }
  if (except?.length) {
    add(`seq NOT IN (${LIST})`, JSON.stringify(except));
  }
  if (unless) {
    const closing = `SELECT 1 FROM entries INDEXED BY by_artifact
      WHERE artifact = found.artifact AND verb IN (${NAMED})`;
    if (home === undefined) {
      add(`NOT EXISTS (${closing})`, JSON.stringify(unless));
    } else {
      add(
        `NOT EXISTS (${closing} AND ${OF_HOME})`,
        JSON.stringify(unless),
        ...homeParameters(home),
      );
    }
  }
  return conditions;
}

function homeParameters(home: string): SqlValue[] {
  const { fingerprint, isImported } = splitHome(home);
  return [fingerprint, isImported ? 1 : null];
}
