import { splitHome } from '../folds/imported-actor';
import type { Query } from '../store';
import type { Statement } from './connection';
import { ROW_JSON } from './row';

/** A statement whose column `row` has each entry that matches, in order. */
export function select(room: string, query: Query): Statement {
  const { channel, artifacts, verbs, unless, home, after, before, arrivedAfter } = query;
  const values: unknown[] = [];
  const given = (value: unknown): string => `$${values.push(value)}`;
  const considered = [`room = ${given(room)}`];
  if (home !== undefined) {
    const { fingerprint, isImported } = splitHome(home);
    considered.push(`home = ${given(fingerprint)}`, `imported = ${given(isImported)}`);
  }
  const conditions = [
    ...considered,
    channel !== undefined && `channel = ${given(channel)}`,
    artifacts &&
      `left(artifact, 200) = ANY(${given(artifacts.map(indexedPart))})
        AND artifact = ANY(${given(artifacts)})`,
    verbs && `verb = ANY(${given(verbs)})`,
    after && `(time, hash) > (${given(after.time)}, ${given(after.hash)})`,
    before && `(time, hash) < (${given(before.time)}, ${given(before.hash)})`,
    arrivedAfter !== undefined && `seq > ${given(arrivedAfter)}`,
    unless &&
      `NOT EXISTS (SELECT FROM quipu.records WHERE ${considered.join(' AND ')}
        AND left(artifact, 200) = left(found.artifact, 200) AND artifact = found.artifact
        AND verb = ANY(${given(unless)}))`,
  ];
  const direction = query.newestFirst ? 'DESC' : 'ASC';
  const order =
    arrivedAfter === undefined ? `time ${direction}, hash ${direction}` : `seq ${direction}`;
  const text = `SELECT ${ROW_JSON} AS row FROM quipu.records AS found
    WHERE ${conditions.filter(Boolean).join(' AND ')} ORDER BY ${order} LIMIT ${given(query.limit)}`;
  return { text, values };
}

/** An index entry has a limit, and a name has none. */
function indexedPart(artifact: string): string {
  return Array.from(artifact).slice(0, 200).join('');
}
