import { existsSync } from 'node:fs';
import type { Content } from '../../ledger/files/content';
import { withoutEnding } from '../../ledger/files/counterpart';
import { understand } from '../../ledger/record';
import { findMoves, type Candidate } from '../files/moves';
import type { Sources } from './sources';

const LATEST_CALLS = 200;
const MOST_CANDIDATES = 20;

/**
 * The old name of a file that was renamed while Quipu was not running: that of one which agents
 * have lately changed, which is gone without a record of it, and which had much the same lines.
 */
export async function findFormerName(
  sources: Sources,
  texts: string[],
): Promise<string | undefined> {
  const { checkouts, historyOf } = sources;
  const gone: Candidate[] = [];
  for (const path of (await vanishedPaths(sources)).slice(0, MOST_CANDIDATES)) {
    if (await checkouts.tracks(checkouts.fileOf(path))) {
      gone.push({ path, content: textOf((await historyOf(path)).current.content.lines) });
    }
  }
  return findMoves(gone, [{ path: '', content: textOf(texts) }])[0]?.from;
}

async function vanishedPaths({ store, home, checkouts }: Sources): Promise<string[]> {
  const query = { verbs: ['workspace.changed'], home, newestFirst: true, limit: LATEST_CALLS };
  const paths = (await store.query(query))
    .map(understand)
    .flatMap((record) => (record?.verb === 'workspace.changed' ? record.patch.files : []))
    .filter(({ change }) => change !== 'deleted')
    .map(({ path }) => path);
  return [...new Set(paths)].filter((path) => !existsSync(checkouts.fileOf(path)));
}

/** An editor's text has no form, and line endings of its own. */
function textOf(lines: string[]): Content {
  return { form: { type: 'unknown' }, lines: lines.map(withoutEnding) };
}
