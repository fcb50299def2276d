import { withAnswers } from './attribution';
import { groupByArtifact } from './folds/fold';
import { markRewound } from './folds/frontier';
import { compare, positionOf, type Position } from './folds/order';
import type { Row } from './folds/rows';
import { rowsOf } from './folds/transcript';
import { readFrontier } from './read-frontier';
import { readAll } from './reader';
import type { Interaction } from './record';
import type { Store } from './store';
import { withFileCounts } from './turn-changes';

const ROWS_PER_PAGE = 50;
const RECORDS_PER_READ = 100;

export interface Page {
  rows: Row[];
  hasEarlier: boolean;
}

/**
 * The last rows of a conversation before a position, at a cost that its length does not change.
 * With `backTo`, the page is as long as it takes to reach that position.
 */
export async function readPage(
  store: Store,
  scope: string,
  before?: Position,
  backTo?: Position,
): Promise<Page> {
  const page: Page = { rows: [], hasEarlier: true };
  let end = before;
  const isShort = (): boolean =>
    page.rows.length < ROWS_PER_PAGE || Boolean(backTo && end && compare(end, backTo) > 0);
  while (page.hasEarlier && isShort()) {
    const { rows, next } = await readWindow(store, scope, end);
    page.rows.push(...rows);
    page.hasEarlier = next !== undefined;
    end = next;
  }
  page.rows.sort((a, b) => compare(a.position, b.position));
  const [rows, frontier] = await Promise.all([
    withJoins(store, scope, page.rows),
    readFrontier(store, scope),
  ]);
  return { ...page, rows: markRewound(frontier, rows) };
}

/**
 * The rows that the last few records before a position place, in no order, made of the records that
 * `count`. `next` is where to go on, unless the conversation begins here.
 */
export async function readWindow(
  store: Store,
  scope: string,
  before: Position | undefined,
  counts: (record: Interaction) => boolean = () => true,
): Promise<{ rows: Row[]; next?: Position }> {
  const window = await store.query({
    channel: scope,
    before: before && positionOf(before),
    newestFirst: true,
    limit: RECORDS_PER_READ,
  });
  // A row that is placed in the window may have later records outside it, such as a result.
  const artifacts = [...new Set(window.map((entry) => entry.target.artifact))];
  const groups = groupByArtifact((await readAll(store, { artifacts })).filter(counts));
  const inWindow = new Set(window.map((entry) => entry.hash));
  const rows = [...groups.values()].flatMap(rowsOf);
  return {
    rows: rows.filter((row) => inWindow.has(row.position.hash)),
    next: window.length === RECORDS_PER_READ ? window.at(-1) : undefined,
  };
}

/** Adds all that rows take from other artifacts, but for rewinds, which change seldom. */
export async function withJoins(store: Store, scope: string, rows: Row[]): Promise<Row[]> {
  return withFileCounts(store, scope, await withAnswers(store, scope, rows));
}

/** Every row before a position, a page at a time. */
export async function* newestFirst(
  store: Store,
  scope: string,
  before?: Position,
): AsyncGenerator<Row> {
  let end = before;
  do {
    const { rows, hasEarlier } = await readPage(store, scope, end);
    yield* rows.toReversed();
    end = hasEarlier ? rows[0]?.position : undefined;
  } while (end);
}
