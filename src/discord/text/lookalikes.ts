import { EMOJI, SIGNS } from '../glyphs';

/** Opens a line of an agent's that could pass for one of the bridge's own. */
export const SPOKEN = '💬 ';

/** Agents tick off their own lists with these, so they count only with a verdict's words. */
const TICKS: string[] = [EMOJI.allow, EMOJI.deny];
const GLYPHS = [...Object.values(EMOJI), SIGNS.turn, SIGNS.state]
  .filter((glyph) => !TICKS.includes(glyph))
  .map(skeleton);
const PHRASES = new RegExp(
  `^(?:tracedfrom|permissionrequest|(?:${TICKS.join('|')})(?:allowed|denied|approved))`,
);

/** A line of rendered prose, marked if it opens as a card, a cue, a flag or the attribution does. */
export function unmistakable(line: string): string {
  const opening = skeleton(line.replace(/^(?:[^\p{L}\p{So}<@]*(?:<@!?\d+>|@[^\s*]+))+/u, ''));
  const isLookalike = GLYPHS.some((glyph) => opening.startsWith(glyph)) || PHRASES.test(opening);
  return isLookalike ? SPOKEN + line : line;
}

/** Without marks, spaces, punctuation and blank letters, none of which makes a line look different. */
function skeleton(text: string): string {
  return text
    .normalize('NFKC')
    .replace(/[^\p{L}\p{N}\p{So}]|\u2800/gu, '')
    .toLowerCase();
}
