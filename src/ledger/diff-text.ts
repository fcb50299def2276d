import { structuredPatch } from 'diff';
import { indent } from '../common/text';
import type { Diff } from './call';
import { shorten } from './call-name';

/** Beyond this many changed lines a diff takes too long, and both texts are shown whole. */
const MAX_EDIT_LENGTH = 2000;

/** Every changed line, as a unified diff. */
export function diffText({ path, oldText, newText }: Diff, folder: string): string {
  const name = shorten(path, folder);
  const options = { context: 3, maxEditLength: MAX_EDIT_LENGTH };
  const patch = structuredPatch(name, name, oldText ?? '', newText, '', '', options);
  // No line numbers: the texts may be excerpts of the file.
  const lines = patch
    ? patch.hunks.flatMap((hunk) => ['@@', ...hunk.lines])
    : [...(oldText ? [indent(oldText, '-')] : []), indent(newText, '+')];
  return [`--- ${oldText === null ? '(new file)' : name}`, `+++ ${name}`, ...lines].join('\n');
}
