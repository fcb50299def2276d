/**
 * Discord's dialect, for text that is masked already. It is no CommonMark: any three backticks
 * open or close a block, an opening mark reaches across lines and into code for its partner, and
 * a bare address swallows the backslash that was meant for what follows it.
 */
import { exact } from '../../common/text';

/** Parts what Discord would read as one sign, where no backslash can. */
export const ZERO_WIDTH_SPACE = '\u200b';
export const FENCE = '```';

const SIGN = /[\\*_~|`[\]<]|(?<=-)#|:(?=\/\/|[\w+-]{1,60}:)|@(?=everyone|here)/g;
const BLOCK_OPENER = /^([ \t]*)(?:([#>+-])|(\d+)(?=[.)](?:\s|$)))/gm;
const LANGUAGE = /^[\w+#.-]{1,20}$/;

/** Unseen characters that prose needs: in emoji, in scripts that join letters, and spaces. */
const NEEDED =
  /((?<=\p{Emoji})\ufe0f|(?<=[^\p{ASCII}\p{C}])[\u200c\u200d](?=[^\p{ASCII}\p{C}])|\p{Zs})/u;

/** Prose in which nothing hides or changes direction. */
export function visible(text: string): string {
  const parts = text.replaceAll('\r\n', '\n').split(NEEDED);
  return parts.map((part, index) => (index % 2 === 0 ? exact(part) : part)).join('');
}

/** Disarms all that works within a line. */
export function escapeSigns(text: string): string {
  return text.replace(SIGN, (sign) => (sign === '@' ? `@${ZERO_WIDTH_SPACE}` : `\\${sign}`));
}

/** Disarms headings, quotes and lists. */
export function escapeOpeners(text: string): string {
  return text.replace(BLOCK_OPENER, (_, margin: string, sign?: string, number?: string) =>
    sign ? `${margin}\\${sign}` : `${margin}${number}\\`,
  );
}

export function codeSpan(line: string): string {
  if (!line.includes('`')) {
    return `\`${line || ' '}\``;
  }
  return `\`\` ${line.replace(/`(?=`)/g, `\`${ZERO_WIDTH_SPACE}`)} \`\``;
}

function openingFence(language: string): string {
  // `ansi` can print in the colour of the background.
  return FENCE + (LANGUAGE.test(language) && language.toLowerCase() !== 'ansi' ? language : '');
}

/** Discord has no longer fence, so code cannot keep three backticks in a row. */
export function withoutFences(code: string): string {
  return code.replace(/`{3,}/g, (run) => run.split('').join(ZERO_WIDTH_SPACE));
}

export function fence(code: string, language: string): string {
  // A block of nothing but line ends is none, and its fence would pair with a later one.
  return `${openingFence(language)}\n${/[^\n]/.test(code) ? code : ' '}\n${FENCE}`;
}
