import { groupBy } from '../../common/group-by';
import type { Interaction } from '../record';
import { compare } from './order';

/** A pure function from the records of one artifact to a view of it, a record at a time. */
export type Fold<State> = (state: State | undefined, record: Interaction) => State | undefined;

/** The result depends on the set of records, not on the order in which they are given. */
export function foldAll<State>(fold: Fold<State>, records: Interaction[]): State | undefined {
  return records.toSorted(compare).reduce<State | undefined>(fold, undefined);
}

export function groupByArtifact(records: Interaction[]): Map<string, Interaction[]> {
  return groupBy(records, ({ target }) => target.artifact);
}
