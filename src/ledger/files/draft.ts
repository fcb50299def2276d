import { isDeepStrictEqual } from 'node:util';
import { sha256 } from '../hash';
import { isSameContent, type Content } from './content';
import type { FileHistory } from './history';
import { diffLines, type Difference } from './line-diff';
import type { Line } from './parts';
import type { EditPatch, Form, HunkPatch } from './patches';
import type { Version } from './version';
import type { Insertion } from './weave';

/** The part of an edit that says what changes. */
export type Delta = Pick<
  EditPatch,
  'parents' | 'missed' | 'root' | 'isWhole' | 'hunks' | 'client' | 'update'
>;

interface Plan {
  removes: Line[];
  form?: Form;
  adds: string[];
  between?: [Line, Line | undefined];
}

/** A longer run of changed lines is a rewrite, whose lines have little to do with the old ones. */
const MOST_PAIRED_LINES = 200;

/**
 * The edit by which `actor`, who has `missed` some of the history, arrives at `content`. It takes
 * its place in the weave at once, so it must be recorded and added before any other.
 */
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
  const rootEdit = formLine?.hunk.edit;
  return {
    parents,
    missed: missed.length > 0 ? missed : undefined,
    root: rootEdit?.patch.isWhole ? rootEdit.hash : rootEdit?.patch.root,
    isWhole: (!isByLine && plans.length > 0) || undefined,
    hunks: plans.map(patchOf),
    client,
    update: history.weave.insert(client, plans.map(insertionOf)),
  };
}

function planWhole({ formLine, lines, content: old }: Version, content: Content): Plan[] {
  const removes = formLine ? [formLine, ...lines] : [];
  return formLine && isSameContent(old, content)
    ? []
    : [{ removes, form: content.form, adds: content.lines }];
}

function planByLine(formLine: Line, { lines, content: old }: Version, content: Content): Plan[] {
  const plans = diffLines(old.lines, content.lines)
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

/** Where lines are replaced one for one, each is a hunk: a clash on one then costs no other. */
function byLine(difference: Difference): Difference[] {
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

function insertionOf({ removes: [first], form, adds, between }: Plan): Insertion {
  const count = adds.length + (form ? 1 : 0);
  return { count, line: first ?? between?.[1], replaces: first !== undefined };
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
  return { removes: runs, form, adds, between: between && [between[0].id, between[1]?.id ?? null] };
}
