import { isSameContent, type Content } from './content';
import { originsOf } from './line-diff';
import { encodeLine, hasStrayBytes, isLegacy, toLegacy } from './stray-bytes';

const UNREADABLE = '\ufffd';

/** One edit asks about the same lines several times. */
const plainness = new WeakMap<string[], boolean>();

/**
 * Edit tools and editors hold a file as plain text, and give it back without its byte order mark,
 * with one kind of line ending, or with stray bytes destroyed. This restores what they lost. If that
 * is all that they changed, they meant it.
 */
export function conform(base: Content, written: Content): Content {
  if (base.form.type !== 'text' || written.form.type !== 'text') {
    return written;
  }
  const lines = restored(base.lines, written.lines);
  const conformed = { form: { ...written.form, encoding: base.form.encoding }, lines };
  const isConversion =
    isSameContent(conformed, base) && !written.lines.some((line) => line.includes(UNREADABLE));
  return isConversion ? written : conformed;
}

/** Both sets of lines, without the differences that such a round trip makes. */
export function comparable(base: string[], written: string[]): [string[], string[]] {
  if (isPlain(base) && isPlain(written)) {
    return [base, written];
  }
  const isDamaged =
    written.some((line) => line.includes(UNREADABLE)) && !written.some(hasStrayBytes);
  const plain = (line: string): string =>
    withEnding(isDamaged && hasStrayBytes(line) ? encodeLine(line).toString() : line, '\n');
  return [base.map(plain), written.map(plain)];
}

/** The ending of most lines. */
export function usualEnding(lines: string[]): string {
  const endsIn = (ending: string): number => lines.filter((line) => line.endsWith(ending)).length;
  return endsIn('\r\n') * 2 > endsIn('\n') ? '\r\n' : '\n';
}

export function withEnding(line: string, ending: string): string {
  if (!line.endsWith('\n')) {
    return line;
  }
  const present = line.endsWith('\r\n') ? '\r\n' : '\n';
  return present === ending ? line : line.slice(0, -present.length) + ending;
}

function restored(base: string[], written: string[]): string[] {
  if (isPlain(base) && isPlain(written)) {
    return written;
  }
  const origins = originsOf(...comparable(base, written));
  const adapt = adapterFor(base, written);
  return written.map((line, index) => base[origins[index] ?? -1] ?? adapt(line));
}

/** Most files have nothing that a round trip could lose. */
function isPlain(lines: string[]): boolean {
  const answer =
    plainness.get(lines) ?? !lines.some((line) => line.includes('\r') || hasStrayBytes(line));
  plainness.set(lines, answer);
  return answer;
}

/** Makes a new line fit the file. A writer that has kept the file's endings knows what it does. */
function adapterFor(base: string[], written: string[]): (line: string) => string {
  const ending = usualEnding(base);
  const keepsEndings = usualEnding(written) === ending || !base[0]?.endsWith('\n');
  const wantsLegacy = isLegacy(base);
  return (line) => {
    const ended = keepsEndings ? line : withEnding(line, ending);
    return (wantsLegacy ? toLegacy(ended) : undefined) ?? ended;
  };
}
