import { structuredPatch, type StructuredPatchHunk } from 'diff';
import { indent } from '../common/text';
import type { Diff } from './call';
import { shorten } from './call-name';

/** Beyond this many changed lines a diff takes too long, and both texts are shown whole. */
const MAX_EDIT_LENGTH = 2000;

/** Every changed line, as a unified diff. It has line numbers if the texts are whole files. */
export function diffText(
  { path, oldText, newText }: Diff,
  folder: string,
  { isWhole = false } = {},
): string {
  const name = shorten(path, folder);
  const options = { context: 3, maxEditLength: MAX_EDIT_LENGTH };
  const patch = structuredPatch(name, name, oldText ?? '', newText, '', '', options);
  const lines = patch
    ? patch.hunks.flatMap((hunk) => [isWhole ? headingOf(hunk) : '@@', ...hunk.lines])
    : [...(oldText ? [indent(oldText, '-')] : []), indent(newText, '+')];
  return [`--- ${oldText === null ? '(new file)' : name}`, `+++ ${name}`, ...lines].join('\n');
}

function headingOf({ oldStart, oldLines, newStart, newLines }: StructuredPatchHunk): string {
  // A range without lines is named by the line before it.
  const range = (start: number, count: number): string =>
    `${count === 0 ? start - 1 : start},${count}`;
  return `@@ -${range(oldStart, oldLines)} +${range(newStart, newLines)} @@`;
}
