import { turnOfCall } from './artifacts';
import { changesOf } from './folds/changed-files';
import { foldAll, groupByArtifact } from './folds/fold';
import { compare, positionOf } from './folds/order';
import type { EndingRow, Row } from './folds/rows';
import { turnFold } from './folds/turn';
import { endingRow } from './folds/turn-rows';
import { readAll } from './reader';
import { understand, type Interaction } from './record';
import type { Store } from './store';

/** What a call changed before it was stopped is recorded just after its turn has ended. */
const MOST_LATE_RECORDS = 16;

/** Adds to each ending how many files the calls of its turn changed. */
export async function withFileCounts(store: Store, scope: string, rows: Row[]): Promise<Row[]> {
  const endings = rows.filter((row) => row.kind === 'ending').filter(mayHaveCalls);
  if (endings.length === 0) {
    return rows;
  }
  const artifacts = endings.map(({ turn }) => turn);
  const [firstPrompt] = await readAll(store, { artifacts, verbs: ['turn.prompted'] });
  const after = firstPrompt && positionOf(firstPrompt);
  const lastEnd = endings
    .map(({ position }) => position)
    .sort(compare)
    .at(-1);
  const filter = { channel: scope, verbs: ['workspace.changed'] };
  const [timely, late] = await Promise.all([
    readAll(store, { ...filter, after, before: lastEnd }),
    store.query({ ...filter, after: lastEnd, limit: MOST_LATE_RECORDS }),
  ]);
  return addFileCounts(rows, [...timely, ...late.flatMap((entry) => understand(entry) ?? [])]);
}

/** The same from records that are at hand, in any order. */
export function addFileCounts(rows: Row[], records: Interaction[]): Row[] {
  return rows.map((row) => {
    if (row.kind !== 'ending') {
      return row;
    }
    const own = records.filter(({ target }) => turnOfCall(target.artifact) === row.turn);
    const changes = changesOf(own);
    return changes ? { ...row, fileCount: changes.count } : row;
  });
}

/** The endings that were made before some of these records told of changed files. */
export async function overtakenEndings(store: Store, records: Interaction[]): Promise<Row[]> {
  const reports = records.filter(({ verb }) => verb === 'workspace.changed');
  if (reports.length === 0) {
    return [];
  }
  const artifacts = [...new Set(reports.map(({ target }) => turnOfCall(target.artifact)))];
  return [...groupByArtifact(await readAll(store, { artifacts })).values()].flatMap((own) => {
    const turn = foldAll(turnFold, own);
    const ending = turn && endingRow(turn);
    return ending && reports.some((report) => compare(report, ending.position) > 0) ? ending : [];
  });
}

/** An interrupted turn has no count of its calls. */
function mayHaveCalls({ attribution, isUnsent }: EndingRow): boolean {
  return attribution ? attribution.toolCount > 0 : !isUnsent;
}
