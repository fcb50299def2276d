import type { Call } from '../../ledger/call';
import type { Files } from '../files';
import type { Finding } from '../finding';
import { ripgrepFilter } from './globs';
import { judgeSearch } from './judge-search';

/** An agent's own search tool. One that lists only names shows no file's contents. */
export async function judgeSearchTool(
  { paths, pattern, glob, skips }: Extract<Call, { kind: 'search' }>,
  files: Files,
): Promise<Finding[]> {
  if (pattern === undefined) {
    return paths.map((place) => files.judge('Read', place));
  }
  return judgeSearch(
    {
      roots: paths,
      skipsHidden: skips?.hidden,
      ignoreFiles: skips?.ignoreFiles,
      // Some tools split a glob at spaces and commas, so such a one is not relied on to narrow.
      filter: glob === undefined ? undefined : ripgrepFilter(isPlain(glob) ? [glob] : ['*']),
      advise: () =>
        'Search again in a folder that holds none of them, or with a file pattern that they do ' +
        'not match, such as "*.ts".',
    },
    files,
  );
}

function isPlain(glob: string): boolean {
  return !/[\s,]/.test(glob.replace(/\{[^{}\s]*\}/g, ''));
}
