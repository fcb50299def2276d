import path from 'node:path';
import picomatch from 'picomatch';
import type { Call } from '../../ledger/call';
import type { Files } from '../files';
import type { Finding } from '../finding';
import { ripgrepFilter } from './globs';
import { judgeSearch } from './judge-search';

type SearchCall = Extract<Call, { kind: 'search' }>;

/** An agent's own search tool. One that lists only names shows no file's contents. */
export async function judgeSearchTool(call: SearchCall, files: Files): Promise<Finding[]> {
  const { paths, pattern, glob, skips } = call;
  if (glob !== undefined && canClimbOut(glob)) {
    return judgeClimbing(call, glob, files);
  }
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

/** Tools differ over whether such a glob leaves the place of the search, so both are judged. */
async function judgeClimbing(call: SearchCall, glob: string, files: Files): Promise<Finding[]> {
  const scanned = picomatch.scan(glob);
  const base = scanned.base.replace(/^~(?=\/|$)/, () => files.surroundings.home);
  const reached = call.paths.map((place) =>
    path.isAbsolute(base) ? base : `${place}${path.sep}${base}`,
  );
  const paths = [...call.paths, ...reached];
  const findings = await judgeSearchTool({ ...call, paths, glob: '*' }, files);
  const unclear: Finding = {
    verdict: 'ask',
    subject: `Read(${glob})`,
    rule: 'a file pattern that may lead anywhere',
  };
  return canClimbOut(scanned.glob) ? [...findings, unclear] : findings;
}

/** Whether a glob, or one of its `{a,b}` choices, goes up or starts from a root or the home. */
function canClimbOut(glob: string): boolean {
  return /(^|[{,/\\])\.\.($|[},/\\])|(^|[{,])([/\\~]|[a-z]:)/i.test(glob);
}

function isPlain(glob: string): boolean {
  return !/[\s,]/.test(glob.replace(/\{[^{}\s]*\}/g, ''));
}
