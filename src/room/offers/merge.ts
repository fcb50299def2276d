import { usualEnding, withEnding } from '../../ledger/files/conform';
import type { Content } from '../../ledger/files/content';
import type { Form } from '../../ledger/files/patches';
import { hasStrayBytes, isLegacy, readable, toLegacy } from '../../ledger/files/stray-bytes';
import { ended } from '../../ledger/files/version';
import { keyOf } from '../../ledger/offers/keys';
import { within, type Span } from '../../ledger/offers/spans';

export const UNFIT_CHARACTERS =
  'The file here is not in UTF-8, and cannot hold some of its characters.';

/** Lines from elsewhere, and the span of ours that they replace. */
export interface Splice {
  lines: string[];
  span: Span;
}

/**
 * Our file with some spans of theirs, in our encoding, endings and mode. A file that is not text on
 * both sides is theirs as a whole. Undefined if our encoding has no bytes for their text.
 */
export function merged(ours: Content, theirs: Content, splices: Splice[]): Content | undefined {
  if (ours.form.type !== 'text' || theirs.form.type !== 'text') {
    const { form, lines } = theirs;
    return 'mode' in form
      ? { form: { ...form, mode: modeFor(ours.form, form.mode) }, lines }
      : theirs;
  }
  const adapt = adapterFor(ours.lines, ours.form.encoding === 'utf8');
  const parts: (string | undefined)[][] = [];
  let from = 0;
  for (const { lines, span } of splices) {
    const replaced = new Map(within(ours.lines, span).map((line) => [keyOf(line), line]));
    parts.push(
      ours.lines.slice(from, span.from),
      lines.map((line) => replaced.get(keyOf(line)) ?? adapt(line)),
    );
    from = span.to;
  }
  const lines = [...parts, ours.lines.slice(from)].flat();
  return lines.every((line) => line !== undefined)
    ? { form: ours.form, lines: ended(lines) }
    : undefined;
}

export function isExecutable(form: Form): boolean {
  return 'mode' in form && (form.mode & 0o111) !== 0;
}

/** Of another home's mode only the executable bit counts, and only for a new file. */
function modeFor(ours: Form, theirs: number): number {
  if ('mode' in ours) {
    return ours.mode;
  }
  if (process.platform === 'win32') {
    return 0o666;
  }
  return theirs & 0o100 ? 0o755 : 0o644;
}

function adapterFor(lines: string[], isUnmarked: boolean): (line: string) => string | undefined {
  const ending = lines[0]?.endsWith('\n') ? usualEnding(lines) : undefined;
  const wantsLegacy = isLegacy(lines);
  const isAscii = isUnmarked && lines.every((line) => /^\p{ASCII}*$/u.test(line));
  return (given) => {
    const line = ending ? withEnding(given, ending) : given;
    if (wantsLegacy) {
      return toLegacy(readable(line));
    }
    // A file that is all ASCII may as well be in their encoding.
    return isAscii && hasStrayBytes(line) ? line : readable(line);
  };
}
