import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { sha256 } from '../../src/ledger/hash';
import type { BuildFacts } from '../../src/room/build-facts';
import { ownWordsOf } from './own-words';
import { ROOT } from './paths';

export function gatherBuildFacts(source = path.join(ROOT, 'src')): BuildFacts {
  const wordsOf = (...files: string[]): string =>
    ownWordsOf(files.map((file) => path.join(source, file))).join(' ');
  const rows = ['ledger/folds/transcript.ts', 'ledger/folds/row-text.ts'];
  return {
    source: hashOf(source),
    rowWords: wordsOf(...rows),
    storyWords: wordsOf(...rows, 'room/story/narrator.ts', 'room/timeline/words.ts'),
  };
}

/** The same wherever it is built, so that the extension and the command share their caches. */
function hashOf(folder: string): string {
  const files = readdirSync(folder, { recursive: true, encoding: 'utf8' });
  const texts = files
    .filter((file) => file.endsWith('.ts'))
    .map((file) => readFileSync(path.join(folder, file), 'utf8').replaceAll('\r\n', '\n'));
  return sha256(texts.map(sha256).sort().join());
}
