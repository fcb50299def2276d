import { hunkId, rootOf, type Edit, type Hunk, type Line } from './parts';
import type { HunkPatch, LineId } from './patches';

type FindLine = (id: LineId) => Line | undefined;

/** The hunks of an edit, which nothing points to yet. Undefined if it names an unknown line. */
export function hunksOf(edit: Edit, find: FindLine, root: Hunk | undefined): Hunk[] | undefined {
  const findInFile: FindLine = (id) => {
    const line = find(id);
    return line && rootOf(line.hunk.edit) === edit.patch.root ? line : undefined;
  };
  const hunks: Hunk[] = [];
  let lineCount = 0;
  for (const [index, patch] of edit.patch.hunks.entries()) {
    const removes = removedBy(patch, findInFile);
    const [above, below] = patch.between?.map((id) => (id ? findInFile(id) : undefined)) ?? [];
    if (!removes || (patch.between && !above) || (patch.between?.[1] && !below)) {
      return undefined;
    }
    const inside = above && above.hunk === below?.hunk ? [above] : [];
    const basis = new Set([root, ...[...removes, ...inside].map((line) => line.hunk)]);
    const hunk: Hunk = {
      id: hunkId(edit.hash, index),
      edit,
      root: rootOf(edit),
      removes,
      adds: [],
      between: above && [above, below],
      basis: [...basis].filter((each) => each !== undefined),
      heirs: [],
      rivals: new Set(),
    };
    const add = (text: string, form?: Line['form']): void => {
      const id: Line['id'] = [edit.patch.client, lineCount++];
      hunk.adds.push({ id, text, form, hunk, removers: [], place: 0, opening: 0 });
    };
    if (patch.form) {
      add('', patch.form);
    }
    patch.adds.forEach((text) => add(text));
    hunks.push(hunk);
  }
  return hunks;
}

function removedBy({ removes }: HunkPatch, find: FindLine): Line[] | undefined {
  const lines: Line[] = [];
  for (const [client, first, count] of removes) {
    for (let index = first; index < first + count; index++) {
      const line = find([client, index]);
      if (!line) {
        return undefined;
      }
      lines.push(line);
    }
  }
  return lines;
}
