/** Untrusted text, shown literally. Each of these masks first, since escaping would hide a secret's shape. */
import { exact, exactLine } from '../../common/text';
import { headOf } from './head';
import { codeSpan, escapeOpeners, escapeSigns, fence, visible, withoutFences } from './markup';
import { masked } from './mask';

const ADDRESS = /(https?:\/\/[\w.~:/?#@!$&+,;=%-]*[\w/=#-])/;

/** One or more lines of prose. An address stays a link to itself. */
export function plain(text: string): string {
  const parts = visible(masked(text)).split(ADDRESS);
  return escapeOpeners(
    parts.map((part, index) => (index % 2 === 0 ? escapeSigns(part) : `<${part}>`)).join(''),
  );
}

/** On one line, with every unseen character spelled out. Do not put it in bold or italics. */
export function inlineCode(text: string): string {
  return codeSpan(exactLine(masked(text)));
}

/** With every unseen character spelled out. */
export function codeBlock(text: string, language = ''): string {
  return fence(withoutFences(exact(masked(text))), language);
}

export function quoted(text: string): string {
  return `> ${plain(text.trimEnd()).replaceAll('\n', '\n> ')}`;
}

/** As much of the text as is within `limit` once it is escaped. An ellipsis says that there is more. */
export function fitted(
  text: string,
  limit: number,
  escape: (text: string) => string = plain,
): string {
  const safe = masked(text);
  if (safe.length <= limit && escape(safe).length <= limit) {
    return escape(safe);
  }
  const cutAt = (end: number): string => escape(`${headOf(safe, end)}…`);
  let [fits, tooLong] = [0, Math.min(safe.length, limit)];
  while (tooLong - fits > 1) {
    const middle = Math.floor((fits + tooLong) / 2);
    [fits, tooLong] = cutAt(middle).length <= limit ? [middle, tooLong] : [fits, middle];
  }
  return cutAt(fits);
}
