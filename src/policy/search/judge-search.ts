import path from 'node:path';
import type { Files } from '../files';
import { strictest, type Finding } from '../finding';
import { reach } from './reach';
import type { Search } from './search';

/** Files and folders. A larger search is not looked through, and so asks. */
const MOST_REACHED = 200_000;
/** Enough names for the agent to see the pattern, and to get it right on its next try. */
const MOST_NAMED = 10;

/** A search reads its roots, and meets the deny and ask rules of every file that it would open. */
export async function judgeSearch(search: Search, files: Files): Promise<Finding[]> {
  const { realPath, typeOf } = files.surroundings;
  const findings: Finding[] = [];
  for (const root of search.roots) {
    const own = files.judge('Read', root);
    const goesDeeper = own.verdict !== 'deny' && typeOf(root) === 'folder';
    findings.push(own, ...(goesDeeper ? await judgeBelow(search, realPath(root), files) : []));
  }
  return findings;
}

async function judgeBelow(search: Search, root: string, files: Files): Promise<Finding[]> {
  const deniedNames = new Set<string>();
  let worst: Finding | undefined;
  let count = 0;
  for await (const { file, real, isFolder, isLink } of reach(search, root, files.surroundings)) {
    if (++count > MOST_REACHED) {
      worst = strictest(tooLarge(files.show(root)), worst);
      break;
    }
    // A link can lead out of the folder, which the preset has a view on.
    const restriction = isFolder ? undefined : files.restriction('Read', file, real);
    const finding = isLink ? files.judge('Read', file) : restriction;
    worst = worst ? strictest(worst, finding) : finding;
    if (finding?.verdict === 'deny' && deniedNames.add(path.basename(file)).size >= MOST_NAMED) {
      break;
    }
  }
  if (worst?.verdict !== 'deny') {
    return worst ? [worst] : [];
  }
  const names = [...deniedNames];
  const advice = `This search would reach ${names.join(', ')}. ${search.advise(names)}`;
  return [{ ...worst, advice }];
}

function tooLarge(root: string): Finding {
  const rule = `more than ${MOST_REACHED.toLocaleString('en')} files to check for denied ones`;
  return { verdict: 'ask', subject: `Read(${root})`, rule };
}
