import type { SqlValue } from 'sql.js';
import type { Hash } from '../../record';
import type { Records } from '../records';
import type { Table } from '../table';

/** As much of an entry as a search looks at. It is read several times as fast as a whole one. */
export interface Gist {
  seq: number;
  time: number;
  actor: string;
  artifact: string;
  verb: string;
  /** For an erased entry, its remains. */
  patch: unknown;
  /** The hash of a patch that is stored apart. */
  apart?: Hash;
}

/** All but the time, of which SQLite's JSON would keep only 15 digits. */
type Fields = [
  seq: number,
  actor: string,
  artifact: string,
  verb: string,
  patch: string | null,
  apart: Hash | null,
];

export function gistsBetween(records: Records, first: number, last: number): Gist[] {
  const read = (table: Table): Gist[] => readGists(table, 'seq BETWEEN ? AND ?', [first, last]);
  const volumes = records.shelf.volumes.filter(
    ({ listing }) => listing.firstSeq <= last && first <= listing.lastSeq,
  );
  return current(
    volumes.flatMap((volume) => volume.read(read)),
    read(records.recent),
  );
}

/** Those on the artifacts that arrived before `seq`. Once there are `limit`, it may leave some out. */
export function gistsBefore(
  records: Records,
  seq: number,
  artifacts: string[],
  limit: number,
): Gist[] {
  const where = `seq IN (
    SELECT seq FROM entries INDEXED BY by_artifact
    WHERE artifact IN (SELECT value FROM json_each(?)) AND seq < ? LIMIT CAST(? AS INTEGER))`;
  const read = (table: Table, likely: string[] = []): Gist[] =>
    readGists(table, where, [JSON.stringify(likely), seq, limit]);
  const sealed = records.shelf.matching({ artifacts, limit }, (volume, narrowed) =>
    volume.read((table) => read(table, narrowed.artifacts)),
  );
  return current(sealed, read(records.recent, artifacts));
}

/** A recalled entry hides the sealed one. */
function current(sealed: Gist[], recent: Gist[]): Gist[] {
  return [...new Map([...sealed, ...recent].map((gist) => [gist.seq, gist])).values()];
}

function readGists({ sql }: Table, where: string, parameters: SqlValue[]): Gist[] {
  const rows = sql.rows<{ time: number; fields: string }>(
    `SELECT time, json_array(seq, actor, artifact, name,
        iif(patch = 'null', coalesce((extra -> '$.erased.remains') || '', patch), patch),
        iif(patch IS NULL, lower(hex(patch_hash)), NULL)) AS fields
      FROM entries CROSS JOIN authors ON authors.id = author CROSS JOIN names ON names.id = verb
      WHERE ${where}`,
    parameters,
  );
  return rows.map(({ time, fields }) => {
    const [seq, actor, artifact, verb, json, apart] = JSON.parse(fields) as Fields;
    const patch: unknown = json === null ? undefined : JSON.parse(json);
    return { seq, time, actor, artifact, verb, patch, apart: apart ?? undefined };
  });
}
