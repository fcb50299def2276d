import { printable } from '../../common/text';
import { codeSpan, escapeOpeners, escapeSigns, visible, ZERO_WIDTH_SPACE } from './markup';
import { masked } from './mask';
import type { Run } from './runs';
import { deferUnderscores } from './underscores';
import { wrapped } from './wrap';

/** Bots address each other by these. The Outbox sees to it that they ping nobody. */
const USER_MENTION = /(<@!?\d{1,20}>)/;
const DELIMITER = /[*~`]/;

/** Lines of Discord's Markdown within `room`. Each closes all that it opens, so any can end a message. */
export function proseLines(runs: Run[], room: number): string[] {
  const lines: string[] = [];
  let line = '';
  const endLine = (): void => {
    lines.push(escapeOpeners(line.trim()));
    line = '';
  };
  // One character is kept for the backslash of an opener.
  for (const piece of runs.flatMap((run) => piecesOf(run, room - 1))) {
    if (piece === '\n') {
      endLine();
      continue;
    }
    if (joined(line, piece).length >= room) {
      endLine();
    }
    line = joined(line, piece);
  }
  endLine();
  return lines;
}

function piecesOf({ kind, text, marks }: Run, room: number): string[] {
  // Parsing has decoded escapes and entities, which may have hidden a secret.
  const safe = masked(text);
  if (kind === 'address' && safe === text) {
    return [marked(`<${text}>`, marks)];
  }
  if (kind === 'code') {
    // Discord would end a mark inside the code, and read the rest of that as Markdown.
    const around = /[*~\\]/.test(safe) ? [] : marks;
    const render = (part: string): string => marked(codeSpan(part), around);
    return wrapped(printable(safe), room, render).map(render);
  }
  const render = (part: string): string => marked(deferUnderscores(escapeText(part)), marks);
  const lines = visible(safe).split('\n');
  const parts = lines.flatMap((line) => wrapped(line, room, render));
  return parts.flatMap((part) => ['\n', render(part)]).slice(1);
}

function escapeText(text: string): string {
  const parts = text.split(USER_MENTION);
  return parts.map((part, index) => (index % 2 === 0 ? escapeSigns(part) : part)).join('');
}

/** A mark counts only if it touches what it marks. */
function marked(text: string, marks: string[]): string {
  const core = text.trim();
  if (core === '') {
    return text;
  }
  const start = text.length - text.trimStart().length;
  const closed = marks.join('') + core + marks.toReversed().join('');
  return text.slice(0, start) + closed + text.slice(start + core.length);
}

function joined(line: string, piece: string): string {
  const wouldFuse = DELIMITER.test(line.slice(-1)) && DELIMITER.test(piece.charAt(0));
  return line + (wouldFuse ? ZERO_WIDTH_SPACE : '') + piece;
}
