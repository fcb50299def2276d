import { structuredPatch } from 'diff';

export interface DiffLine {
  /** A gap stands for unchanged lines that are left out. */
  kind: 'added' | 'removed' | 'context' | 'note' | 'gap';
  text: string;
}

const KINDS: Record<string, DiffLine['kind']> = { '+': 'added', '-': 'removed', '\\': 'note' };

/** Comparing takes quadratic time at worst. Past these limits, all lines count as replaced. */
const LIMITS = { maxEditLength: 2000, timeout: 200 };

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
  const lines = text === '' ? [] : text.replace(/\r?\n$/, '').split(/\r?\n/);
  return lines.map((line) => ({ kind, text: line }));
}
