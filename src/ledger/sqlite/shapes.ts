import { splitHome } from '../folds/imported-actor';
import type { Query } from '../store';
import type { Connection } from './connection';

/**
 * An artifact's shape is the set of verbs that a volume has on it, each with its home. Thousands of
 * artifacts share a few shapes, so what is still open is found without visiting what has ended.
 */
export interface Shape {
  id: number;
  members: [verb: string, fingerprint: string, isImported: 0 | 1][];
}

export function writeShapes(sql: Connection): void {
  sql.script(`
    DROP TABLE IF EXISTS shapes;
    DROP TABLE IF EXISTS artifacts;
    CREATE TABLE shapes (id INTEGER PRIMARY KEY, members TEXT NOT NULL UNIQUE);
    CREATE TABLE artifacts (
      shape INTEGER NOT NULL REFERENCES shapes,
      artifact TEXT NOT NULL,
      PRIMARY KEY (shape, artifact)
    ) WITHOUT ROWID;

    CREATE TEMP TABLE shaped AS
    SELECT artifact, '[' || group_concat(member, ',' ORDER BY member) || ']' AS members
    FROM (
      SELECT DISTINCT artifact, json_array(name, home, extra ->> 'imported' IS 1) AS member
      FROM entries JOIN names ON names.id = verb JOIN authors ON authors.id = author
    )
    GROUP BY artifact;

    INSERT INTO shapes (members) SELECT DISTINCT members FROM shaped;
    INSERT INTO artifacts SELECT id, artifact FROM shaped JOIN shapes USING (members);
    DROP TABLE shaped;
  `);
}

export function readShapes(sql: Connection): Shape[] {
  return sql
    .rows<{ id: number; members: string }>('SELECT id, members FROM shapes')
    .map(({ id, members }) => ({ id, members: JSON.parse(members) as Shape['members'] }));
}

/** The artifacts that have one of the query's `verbs`, and none of its `unless` in this volume. */
export function unclosedArtifacts(sql: Connection, shapes: Shape[], query: Query): string[] {
  const ids = shapes.filter((shape) => isOpen(shape, query)).map(({ id }) => id);
  if (ids.length === 0) {
    return [];
  }
  return sql.texts(
    'SELECT artifact FROM artifacts WHERE shape IN (SELECT value FROM json_each(?))',
    [JSON.stringify(ids)],
  );
}

function isOpen({ members }: Shape, { verbs, unless = [], home }: Query): boolean {
  const wanted = home === undefined ? undefined : splitHome(home);
  const held = members
    .filter(
      ([, fingerprint, isImported]) =>
        !wanted || (wanted.fingerprint === fingerprint && wanted.isImported === (isImported === 1)),
    )
    .map(([verb]) => verb);
  return (
    held.some((verb) => verbs?.includes(verb) ?? true) &&
    !held.some((verb) => unless.includes(verb))
  );
}
