import { isDeepStrictEqual } from 'node:util';
import { hunkId, regionOf, type Edit, type Hunk, type Line, type Region } from './parts';
import type { HunkPatch } from './patches';
import type { Weave } from './weave';

/** The hunks of an edit, which nothing points to yet. Undefined if it names an unknown line. */
export function hunksOf(edit: Edit, weave: Weave, root: Hunk | undefined): Hunk[] | undefined {
  const hunks: Hunk[] = [];
  let lineCount = 0;
  for (const [index, patch] of edit.patch.hunks.entries()) {
    const removes = removedBy(patch, weave);
    const [above, below] = patch.between?.map((id) => (id ? weave.find(id) : undefined)) ?? [];
    if (!removes || (patch.between && !above)) {
      return undefined;
    }
    const inside = above && above.hunk === below?.hunk ? [above] : [];
    const basis = new Set([root, ...[...removes, ...inside].map((line) => line.hunk)]);
    const hunk: Hunk = {
      id: hunkId(edit.hash, index),
      edit,
      removes,
      adds: [],
      between: above && [above, below],
      basis: [...basis].filter((each) => each !== undefined),
      heirs: [],
      rivals: new Set(),
    };
    const add = (text: string, form?: Line['form']): void => {
      const id: Line['id'] = [edit.patch.client, lineCount++];
      hunk.adds.push({ id, text, form, hunk, removers: [], place: 0 });
    };
    if (patch.form) {
      add('', patch.form);
    }
    patch.adds.forEach((text) => add(text));
    hunks.push(hunk);
  }
  return hunks;
}

/**
 * Whether two hunks, neither of whose authors saw the other, are about the same lines. Two that add
 * lines at one spot are not, unless that would give the file a line twice.
 */
export function overlap(a: Hunk, b: Hunk): boolean {
  if (a.between && b.between) {
    const isSameSpot = a.between[0] === b.between[0] || a.between[1] === b.between[1];
    return isSameSpot && (areTwins(a, b) || shareWords(a.adds, b.adds));
  }
  const [one, other] = [footprintOf(a), footprintOf(b)];
  return one.from <= other.to && other.from <= one.to;
}

/** Whether they make the very same change. */
export function areTwins(a: Hunk, b: Hunk): boolean {
  const effectOf = ({ removes, adds }: Hunk): unknown => [
    removes.map(({ id }) => id),
    adds.map(({ text, form }) => form ?? text),
  ];
  return isDeepStrictEqual(effectOf(a), effectOf(b));
}

function footprintOf(hunk: Hunk): Region {
  return regionOf([hunk.between ? hunk : { ...hunk, adds: [] }]);
}

function shareWords(lines: Line[], others: Line[]): boolean {
  const texts = new Set(others.map(({ text }) => text));
  return lines.some(({ text }) => texts.has(text) && /[\p{L}\p{N}]/u.test(text));
}

function removedBy({ removes }: HunkPatch, weave: Weave): Line[] | undefined {
  const lines: Line[] = [];
  for (const [client, first, count] of removes) {
    for (let index = first; index < first + count; index++) {
      const line = weave.find([client, index]);
      if (!line) {
        return undefined;
      }
      lines.push(line);
    }
  }
  return lines;
}
