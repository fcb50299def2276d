/** Longer than any command that is worth recognising. */
const MOST_LENGTH = 1000;
const MOST_FRAGMENTS = 2000;

const OPERATORS = /[;&|()`\r\n\0]|\$\(|\s[{}](?=\s|$)/;
/** Here-documents, and the descriptor in `0<file`. */
const INPUTS = /\d*<<+-?\s*\S*|\s\d+(?=<)/g;
const KEYWORDS = /^(\s*(if|then|elif|else|while|until|do|!|\{)\s)+/;

/**
 * Everything in a line that could be a command, cut out without regard to its grammar. For a line
 * that is not understood, so that what is plainly denied in it does not become a question.
 */
export function fragmentsOf(line: string): string[] {
  const joined = line.replaceAll('\\\n', '').replace(/\$\{(\w+)\}/g, '$$$1');
  const fragments = [joined.replace(/['"]/g, ''), joined.replace(/['"]/g, '\n')]
    .flatMap((text) => text.replaceAll('\\', '').split(OPERATORS))
    .flatMap((text) => [text, text.replace(/^\s*(echo|printf)\s/, ''), text.replace(/[{,}]/g, ' ')])
    .map((text) => text.slice(0, MOST_LENGTH).replace(KEYWORDS, '').replace(INPUTS, ' ').trim());
  return [...new Set(fragments)].filter(Boolean).slice(0, MOST_FRAGMENTS);
}
