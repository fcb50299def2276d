/** Tells a Quipu's posts apart by their looks, which is all that is known of another room's. */
import { EMOJI, SIGNS } from '../glyphs';

/** How the turn ended and what it rests on, if that is worth a line, and then the attribution. */
const FOOTER = new RegExp(
  `(?:^|\\n)(?:(?:${EMOJI.warning}|${EMOJI.stopped}).*\\n)*-# — traced from .*$`,
);
/** Of an echo, the Workbench and the cards. Quipu marks a line of an agent's that opens so. */
const OPENERS = ['-# ', `${SIGNS.turn} **`, `${EMOJI.request} **`, `${EMOJI.conflict} **`];
/** Agents open their own lines with the two ticks. */
const CUES = Object.values(EMOJI).filter((each) => each !== EMOJI.allow && each !== EMOJI.deny);

/** Whether a message ends a reply. */
export function hasFooter(content: string): boolean {
  return FOOTER.test(content);
}

export function withoutFooter(content: string): string {
  return content.replace(FOOTER, '');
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
