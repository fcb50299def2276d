import { textOf } from '../../ledger/folds/row-text';
import type { Row } from '../../ledger/folds/rows';
import { OUTPUT_LIMIT } from '../../ledger/folds/transcript';
import type { RoomParts } from '../parts';
import type { Hit } from './commands';
import { readOutput } from './output';

const BEFORE_MATCH = 40;
const EXCERPT_LENGTH = 140;

/** Undefined unless the row holds what is sought, or the output of which it has only both ends. */
export async function hitIn(
  { ledger, liveText }: RoomParts,
  { scope, folder }: { scope: string; folder: string },
  row: Row,
  sought: RegExp,
): Promise<Hit | undefined> {
  const { id, position } = row;
  const text = (liveText.get(id) ?? textOf(row, folder)).normalize();
  const index = text.search(sought);
  const leftOut =
    row.kind === 'tool' && row.isAbridged
      ? firstLeftOut((await readOutput(ledger, scope, id)).normalize(), sought)
      : undefined;
  const excerpt = index === -1 ? leftOut?.excerpt : excerptAt(text, index);
  if (excerpt === undefined) {
    return undefined;
  }
  const count = text.match(sought)?.length ?? 0;
  return { scope, id, position, excerpt, count, inWholeOutput: leftOut?.ordinal };
}

function firstLeftOut(
  output: string,
  sought: RegExp,
): { ordinal: number; excerpt: string } | undefined {
  const kept = OUTPUT_LIMIT / 2;
  let ordinal = 0;
  for (const { index, 0: match } of output.matchAll(sought)) {
    if (index + match.length > kept) {
      const isLeftOut = index < output.length - kept;
      return isLeftOut ? { ordinal, excerpt: excerptAt(output, index) } : undefined;
    }
    ordinal++;
  }
  return undefined;
}

function excerptAt(text: string, index: number): string {
  const start = Math.max(0, index - BEFORE_MATCH);
  const end = start + EXCERPT_LENGTH;
  const words = text
    .slice(start, end)
    .replace(/\p{Surrogate}/gu, '')
    .replace(/\s+/g, ' ');
  return `${start > 0 ? '…' : ''}${words.trim()}${end < text.length ? '…' : ''}`;
}
