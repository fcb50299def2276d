import type { Call } from '../../ledger/call';
import { isSameContent, type Content } from '../../ledger/files/content';

/**
 * Codex's patch tool ends the last line of every file that it changes. This takes that back, if the
 * call has changed something else and did not quote the line.
 */
export function withLastEnding(before: Content, written: Content, call: Call): Content {
  const last = before.lines.at(-1);
  if (call.kind !== 'edit' || last === undefined || last.endsWith('\n')) {
    return written;
  }
  const isEnded = [`${last}\n`, `${last}\r\n`].includes(written.lines.at(-1) ?? '');
  if (!isEnded || call.diffs.some(({ newText }) => newText.trimEnd().endsWith(last.trim()))) {
    return written;
  }
  const restored = { ...written, lines: written.lines.with(-1, last) };
  return isSameContent(restored, before) ? written : restored;
}
