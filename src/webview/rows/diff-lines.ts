import { structuredPatch } from 'diff';
import type { Diff } from '../../ledger/call';
import { splitLines } from './code-lines';

export interface DiffLine {
  /** A gap stands for unchanged lines that are left out. */
  kind: 'added' | 'removed' | 'context' | 'note' | 'gap';
  text: string;
}

const KINDS: Record<string, DiffLine['kind']> = { '+': 'added', '-': 'removed', '\\': 'note' };

/** Comparing takes quadratic time at worst. Past these limits, all lines count as replaced. */
const LIMITS = { maxEditLength: 2000, timeout: 80 };

export interface Comparison {
  lines: DiffLine[];
  added: number;
  removed: number;
}

const comparisons = new WeakMap<Diff, Comparison>();

/** Compares once, however often the diff's row is scrolled into view. */
export function comparisonOf(diff: Diff): Comparison {
  let comparison = comparisons.get(diff);
  if (!comparison) {
    const { oldText, newText } = diff;
    const lines = oldText ? diffLines(oldText, newText) : linesOf(newText, 'added');
    const count = (kind: DiffLine['kind']): number =>
      lines.filter((line) => line.kind === kind).length;
    comparison = { lines, added: count('added'), removed: count('removed') };
    comparisons.set(diff, comparison);
  }
  return comparison;
}

export function diffLines(oldText: string, newText: string): DiffLine[] {
  const patch = structuredPatch('', '', oldText, newText, '', '', { context: 2, ...LIMITS });
  if (!patch) {
    return [...linesOf(oldText, 'removed'), ...linesOf(newText, 'added')];
  }
  // Agents often send excerpts, which end without a line break on both sides.
  const endsAlike = oldText === '' || oldText.endsWith('\n') === newText.endsWith('\n');
  return patch.hunks.flatMap((hunk, index) => {
    const lines = hunk.lines.map(parseLine).filter(({ kind }) => kind !== 'note' || !endsAlike);
    return index === 0 ? lines : [{ kind: 'gap' as const, text: '' }, ...lines];
  });
}

function parseLine(line: string): DiffLine {
  return { kind: KINDS[line.charAt(0)] ?? 'context', text: line.slice(1).replace(/\r$/, '') };
}

function linesOf(text: string, kind: DiffLine['kind']): DiffLine[] {
  return splitLines(text).map((line) => ({ kind, text: line }));
}
