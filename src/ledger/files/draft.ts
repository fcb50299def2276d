import { isDeepStrictEqual } from 'node:util';
import { sha256 } from '../hash';
import { isSameContent, type Content } from './content';
import type { FileHistory } from './history';
import { diffLines, originsOf, type Difference } from './line-diff';
import { rootOf, type Line } from './parts';
import type { EditPatch, Form, HunkPatch } from './patches';
import { ended, type Version } from './version';
import type { Insertion } from './weave';

/** The part of an edit that says what changes. */
export type Delta = Pick<
  EditPatch,
  'parents' | 'missed' | 'hidden' | 'root' | 'isWhole' | 'hunks' | 'client' | 'update'
>;

interface Plan {
  removes: Line[];
  form?: Form;
  adds: string[];
  between?: [Line, Line | undefined];
}

/** A longer run of changed lines is a rewrite, whose lines have little to do with the old ones. */
const MOST_PAIRED_LINES = 200;

/** The edit by which `actor`, who has `missed` some of the history, arrives at `content`. */
export function draftEdit(
  history: FileHistory,
  actor: string,
  content: Content,
  missed: string[] = [],
): Delta {
  const base = history.without(missed);
  const { formLine } = base;
  const isByLine = formLine?.form?.type === 'text' && content.form.type === 'text';
  const plans = isByLine ? planByLine(formLine, base, content) : planWhole(base, content);
  const parents = history.lineage.heads;
  // No author writes twice on the same parents.
  const client = parseInt(sha256(JSON.stringify([actor, parents])).slice(0, 12), 16);
  const hidden = hiddenBy(plans, base, missed);
  return {
    parents,
    missed: missed.length > 0 ? missed : undefined,
    hidden: hidden.length > 0 ? hidden : undefined,
    root: formLine && rootOf(formLine.hunk.edit),
    isWhole: (!isByLine && plans.length > 0) || undefined,
    hunks: plans.map(patchOf),
    client,
    update: history.weave.updateFor(client, plans.map(insertionOf)),
  };
}

function planWhole({ formLine, lines, content: old }: Version, content: Content): Plan[] {
  const removes = formLine ? [formLine, ...lines] : [];
  return formLine && isSameContent(old, content)
    ? []
    : [{ removes, form: content.form, adds: content.lines }];
}

function planByLine(formLine: Line, base: Version, content: Content): Plan[] {
  const { lines, content: old } = base;
  const plans = diffLines(textsToDiff(base, content.lines), content.lines)
    .flatMap(byLine)
    .map(({ from, to, newFrom, newTo }): Plan => {
      const adds = content.lines.slice(newFrom, newTo);
      return from === to
        ? { removes: [], adds, between: [lines[from - 1] ?? formLine, lines[from]] }
        : { removes: lines.slice(from, to), adds };
    });
  return isDeepStrictEqual(old.form, content.form)
    ? plans
    : [{ removes: [formLine], form: content.form, adds: [] }, ...plans];
}

/**
 * The merge lends an ending to a line that has none and is not the last. That line counts as
 * unchanged only if the new text would lend it the same.
 */
function textsToDiff({ lines, content }: Version, next: string[]): string[] {
  if (lines.every(({ text }, index) => text === content.lines[index])) {
    return content.lines;
  }
  const own = lines.map(({ text }) => text);
  const origins = originsOf(content.lines, next);
  const outcome = ended(next.map((line, index) => own[origins[index] ?? -1] ?? line));
  return isDeepStrictEqual(outcome, next) ? content.lines : own;
}

/** The hunks that are left out of `base` and touch the same lines as the plans. */
function hiddenBy(plans: Plan[], { losses }: Version, missed: string[]): string[] {
  const linesOf = ({ removes, between }: Pick<Plan, 'removes' | 'between'>): unknown[] =>
    between ?? removes;
  const touched = new Set(losses.size > 0 ? plans.flatMap(linesOf) : []);
  const named = new Set(missed);
  return [...losses.keys()]
    .filter((hunk) => !named.has(hunk.id) && linesOf(hunk).some((line) => touched.has(line)))
    .map(({ id }) => id);
}

/** Where lines are replaced one for one, each is a hunk: a clash on one then costs no other. */
export function byLine(difference: Difference): Difference[] {
  const { from, to, newFrom, newTo } = difference;
  if (to - from !== newTo - newFrom || to - from > MOST_PAIRED_LINES) {
    return [difference];
  }
  return Array.from({ length: to - from }, (_, step) => ({
    from: from + step,
    to: from + step + 1,
    newFrom: newFrom + step,
    newTo: newFrom + step + 1,
  }));
}

function insertionOf({ removes, form, adds, between }: Plan): Insertion {
  return { count: adds.length + (form ? 1 : 0), replaces: removes[0], between };
}

function patchOf({ removes, form, adds, between }: Plan): HunkPatch {
  const runs: HunkPatch['removes'] = [];
  for (const [client, index] of removes.map(({ id }) => id)) {
    const run = runs.at(-1);
    if (run?.[0] === client && run[1] + run[2] === index) {
      run[2]++;
    } else {
      runs.push([client, index, 1]);
    }
  }
  return {
    removes: runs,
    form,
    // A slice keeps all of its text alive, so each edit would hold on to a copy of the whole file.
    adds: structuredClone(adds),
    between: between && [between[0].id, between[1]?.id ?? null],
  };
}
