import { groupByArtifact } from './folds/fold';
import { compare, positionOf, type Position } from './folds/order';
import type { Row } from './folds/rows';
import { rowsOf } from './folds/transcript';
import { readAll } from './reader';
import type { Store } from './store';

const ROWS_PER_PAGE = 50;
const RECORDS_PER_READ = 200;

export interface Page {
  rows: Row[];
  hasEarlier: boolean;
}

/** The last rows of a conversation before a position, at a cost that its length does not change. */
export async function readPage(store: Store, scope: string, before?: Position): Promise<Page> {
  const page: Page = { rows: [], hasEarlier: true };
  let end = before;
  while (page.hasEarlier && page.rows.length < ROWS_PER_PAGE) {
    const window = await store.query({
      channel: scope,
      before: end && positionOf(end),
      newestFirst: true,
      limit: RECORDS_PER_READ,
    });
    // A row that is placed in the window may have later records outside it, such as a result.
    const artifacts = [...new Set(window.map((entry) => entry.target.artifact))];
    const groups = groupByArtifact(await readAll(store, { artifacts }));
    const inWindow = new Set(window.map((entry) => entry.hash));
    const rows = [...groups.values()].flatMap(rowsOf);
    page.rows.push(...rows.filter((row) => inWindow.has(row.position.hash)));
    page.hasEarlier = window.length === RECORDS_PER_READ;
    end = window.at(-1);
  }
  page.rows.sort((a, b) => compare(a.position, b.position));
  return page;
}
