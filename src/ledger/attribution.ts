import { partOf } from './artifacts';
import { nameOf } from './folds/actor';
import { compare } from './folds/order';
import type { Attribution, Row } from './folds/rows';
import { readAll } from './reader';
import type { Interaction } from './record';
import type { Store } from './store';

/** Adds to each ending who answered the requests of its turn, which is fixed by the time it ends. */
export async function withAnswers(store: Store, scope: string, rows: Row[]): Promise<Row[]> {
  const spans = rows.flatMap((row) =>
    row.kind === 'ending' && row.attribution?.toolCount
      ? [row.attribution.opening.position, row.position]
      : [],
  );
  if (spans.length === 0) {
    return rows;
  }
  spans.sort(compare);
  const verbs = ['tool.approved', 'tool.denied'];
  const filter = { channel: scope, verbs, after: spans[0], before: spans.at(-1) };
  return addAnswers(rows, await readAll(store, filter));
}

/** The same from records that are at hand, in any order. */
export function addAnswers(rows: Row[], records: Interaction[]): Row[] {
  const answers = records.toSorted(compare);
  return rows.map((row) => {
    if (row.kind !== 'ending' || !row.attribution) {
      return row;
    }
    const calls = `${partOf(row.turn, 'call')}/`;
    const own = answers.filter(
      (record) => record.target.artifact.startsWith(calls) && compare(record, row.position) < 0,
    );
    return { ...row, attribution: { ...row.attribution, answers: own.flatMap(answerOf) } };
  });
}

function answerOf(record: Interaction): Attribution['answers'] {
  if (record.verb !== 'tool.approved' && record.verb !== 'tool.denied') {
    return [];
  }
  const outcome = record.verb === 'tool.approved' ? 'allowed' : 'denied';
  const { target, actor, patch } = record;
  return [{ call: target.artifact, outcome, author: nameOf(actor), place: patch.place }];
}
