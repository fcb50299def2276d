import { exact } from '../../common/text';
import type { Body } from '../delivery/contract';
import { EMOJI } from '../glyphs';
import { codeBlock, fitted, plain } from '../text/escape';
import { headOf } from '../text/head';
import { LIMITS } from '../text/limits';
import { masked } from '../text/mask';

/** Somebody else's text, which the owner has to see as it is. The caption is plain text too. */
export interface Passage {
  caption?: string;
  /** Absent if the caption says it all. */
  text?: string;
  language?: string;
}

/** The lines around the passages are Markdown, and short. */
export interface Sheet {
  head: string[];
  passages: Passage[];
  foot: string[];
  fileName: string;
}

const LONGEST_NAME = 60;
/** How much of each passage to show beside the attachment, as much as fits. */
const EXCERPT_LENGTHS = [600, 300, 150, 60];

const HAS_MASKS = `${EMOJI.warning} What looks like a secret is masked. The editor shows it all.`;

/** One message with all of the passages, in an attachment if need be. It says what it hides. */
export function layOut({ head, passages, foot, fileName }: Sheet): Pick<Body, 'content' | 'files'> {
  const shown = passages.map((passage) => withText(passage, asShown));
  const isMasked = passages.some(
    ({ text = '' }, index) => exact(text) !== (shown[index]?.text ?? ''),
  );
  const compose = (middle: string[]): string =>
    [...head, ...middle, ...(isMasked ? [HAS_MASKS] : []), ...foot].join('\n');

  const whole = compose(shown.flatMap(linesOf));
  if (whole.length <= LIMITS.content) {
    return { content: whole };
  }
  const pointer = `${EMOJI.warning} **Too long to show whole: read ${plain(fileName)}, attached.**`;
  const excerpts = EXCERPT_LENGTHS.map((length) => {
    const cut = shown.map((passage) => withText(passage, (text) => excerptOf(text, length)));
    return compose([...cut.flatMap(linesOf), pointer]);
  });
  const text = shown.map(({ caption, text }) => [caption, text].filter(Boolean).join('\n'));
  return {
    content: excerpts.find(({ length }) => length <= LIMITS.content) ?? compose([pointer]),
    files: [{ name: fileName, text: `${text.join('\n\n')}\n` }],
  };
}

/** Somebody else's words within a line of ours. */
export function inLine(text: string, length = LONGEST_NAME): string {
  return fitted(masked(text).trim().replace(/\s+/g, ' '), length);
}

/** The lines of a file as a passage. A block shows neither their kind of ending nor the last one. */
export function fileLines(caption: string, text: string): Passage {
  return text === ''
    ? { caption: `${caption}: no lines` }
    : { caption: `${caption}:`, text: text.replaceAll('\r\n', '\n').replace(/\n$/, '') };
}

/** The outbox masks what is spelled out once more, and the card has to own up to that too. */
function asShown(text: string): string {
  return masked(exact(masked(text)));
}

function withText(passage: Passage, change: (text: string) => string): Passage {
  return passage.text === undefined ? passage : { ...passage, text: change(passage.text) };
}

function linesOf({ caption, text, language }: Passage): string[] {
  return [
    ...(caption === undefined ? [] : [plain(caption)]),
    ...(text === undefined ? [] : [codeBlock(text, language)]),
  ];
}

function excerptOf(text: string, length: number): string {
  return text.length > length ? `${headOf(text, length)}…` : text;
}
