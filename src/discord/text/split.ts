import type { Body } from '../delivery/contract';
import { blocksOf, type Block } from './blocks';
import { headOf } from './head';
import { LIMITS } from './limits';
import { masked } from './mask';
import { settleUnderscores } from './underscores';
import { wrapped } from './wrap';

/** A reply that needs more is attached. */
export const MAX_MESSAGES = 4;

/** No more is parsed, since some Markdown takes quadratic time. */
const MAX_SOURCE_LENGTH = MAX_MESSAGES * LIMITS.content;
/** For the same reason. These are the signs that the parser pairs up, and the lines. */
const MAX_SIGNS = 1200;
const SIGN = /[*_~[\]|\n]|[-+] /g;
/** Signs cost nothing in there. It may be left open. */
const FENCED = /^```[^`\n]*\n[^]*?(?:^```|(?![^]))/gm;
/** A longer footer gets a message of its own. */
const MAX_FOOTER_LENGTH = 1100;
const FILE_NAME = 'reply.md';
const ATTACHED = `-# The whole reply is in ${FILE_NAME}.`;

/**
 * An agent's Markdown as messages that can pass for nothing but its words. `footer` is our own
 * Markdown, and ends the last one. There are none if both are blank.
 */
export function splitReply(markdown: string, footer: string): Body[] {
  const text = masked(markdown);
  const ending = masked(footer).trim();
  if (ending.length > MAX_FOOTER_LENGTH) {
    const lines = ending.split('\n').flatMap((line) => wrapped(line, LIMITS.content));
    const own = packed([{ lines, render: (some) => some.join('\n') }], LIMITS.content);
    return [...splitReply(text, ''), ...own.map(bodyOf)];
  }
  const source = text.replace(/\r\n?/g, '\n');
  const parsable = startToParse(source);
  if (parsable === source) {
    const parts = partsOf(source, ending);
    if (parts.length <= MAX_MESSAGES) {
      const last = ended(parts.pop(), ending);
      return [...parts, last].filter(Boolean).map(bodyOf);
    }
  }
  const note = ended(ATTACHED, ending);
  const start = headOf(parsable, 2 * LIMITS.content);
  const [first] = partsOf(start, note);
  return [{ ...bodyOf(ended(first, note)), files: [{ name: FILE_NAME, text }] }];
}

function startToParse(source: string): string {
  const start = source.slice(0, MAX_SOURCE_LENGTH);
  const prose = start.replace(FENCED, (code) => ' '.repeat(code.length));
  return start.slice(0, [...prose.matchAll(SIGN)][MAX_SIGNS]?.index);
}

/** Each leaves room for the ending, so that it never stands alone. */
function partsOf(source: string, ending: string): string[] {
  const room = LIMITS.content - (ending ? ending.length + 1 : 0);
  return packed(blocksOf(source, room), room);
}

function bodyOf(part: string): Body {
  return { content: settleUnderscores(part) };
}

function ended(part: string | undefined, ending: string): string {
  return [part, ending].filter(Boolean).join('\n');
}

/** Fills messages with whole blocks. Only a block that no message could hold is cut, between lines. */
function packed(blocks: Block[], room: number): string[] {
  const parts: string[] = [];
  let part = '';
  for (const { lines, render, isTight } of blocks) {
    const after = (some: string[]): string =>
      part + (part && (isTight ? '\n' : '\n\n')) + render(some);
    if (after(lines).length > room && render(lines).length <= room) {
      parts.push(part);
      part = '';
    }
    let taken: string[] = [];
    for (const line of lines) {
      if (after([...taken, line]).length > room) {
        parts.push(taken.length > 0 ? after(taken) : part);
        part = '';
        taken = [];
      }
      taken.push(line);
    }
    part = after(taken);
  }
  return [...parts, part].map((each) => each.trim()).filter(Boolean);
}
