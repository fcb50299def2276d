/** Tells a Quipu's posts apart by their looks, which is all that is known of another room's. */
import { EMOJI, SIGNS } from '../glyphs';
import { FENCE } from '../text/markup';

/** How the turn ended and what it rests on. An error may take several lines, but has no code block. */
const REMARKS = `(?:${EMOJI.warning}|${EMOJI.stopped}|-# )(?:(?!${FENCE})[^])*\\n`;
const FOOTER = new RegExp(`(?:^|\\n)(?:${REMARKS})?-# — traced from .*$`);
/** Of an echo, a cue, the Workbench and the cards. Quipu marks a line of an agent's that opens so. */
const OPENERS = [
  '-# ',
  ...[SIGNS.turn, EMOJI.request, EMOJI.asks, EMOJI.conflict, EMOJI.retry].map(
    (glyph) => `${glyph} **`,
  ),
];
/** Nothing is escaped in code. */
const ESCAPE_OR_CODE = /\\([^\p{L}\p{N}\s])|(`+)[^]*?\2/gu;
/** Agents open their own lines with the two ticks. */
const CUES = Object.values(EMOJI).filter((each) => each !== EMOJI.allow && each !== EMOJI.deny);

/** Whether a message ends a reply. */
export function hasFooter(content: string): boolean {
  return FOOTER.test(content);
}

/** What the agent wrote, without the footer and the backslashes that Quipu has added. */
export function replyIn(parts: string[]): string {
  return parts
    .map((part) => part.replace(FOOTER, ''))
    .map((part) => part.replace(ESCAPE_OR_CODE, (code, sign?: string) => sign ?? code))
    .join('\n\n');
}

/** Whether it is surely a Quipu's own post, which may quote a mention but addresses nobody. */
export function isFurniture(content: string): boolean {
  return OPENERS.some((opener) => content.startsWith(opener));
}

/** For a bot that is known to be a Quipu's: whether it may be a reply's part, and no cue or echo. */
export function mayBePart(content: string): boolean {
  const isQuote = content.split('\n').every((line) => line.startsWith('>'));
  return !isQuote && !isFurniture(content) && !CUES.some((glyph) => content.startsWith(glyph));
}
