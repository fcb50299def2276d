import stripAnsi from 'strip-ansi';

const CLIP = { lines: 10, characters: 1200 };

/** An escape that was cut off, because more is on its way or because the output was too long. */
// eslint-disable-next-line no-control-regex -- An escape starts with a control character.
const UNFINISHED_ESCAPE = /\u001b(\[[\d;?]*)?$/;
const CONTROLS = /[^\P{Cc}\n\t]/gu;

/** What a terminal would be left showing, without its colours. */
export function plainOutput(output: string): string {
  return stripAnsi(output.replace(UNFINISHED_ESCAPE, ''))
    .split('\n')
    .map((line) => line.split('\r').findLast(Boolean) ?? '')
    .join('\n')
    .replace(CONTROLS, '')
    .trimEnd();
}

/** The first or last few lines. */
export function clip(text: string, keep: 'start' | 'end'): string {
  const lines =
    keep === 'start'
      ? text.slice(0, CLIP.characters).split('\n').slice(0, CLIP.lines)
      : text.slice(-CLIP.characters).split('\n').slice(-CLIP.lines);
  return lines.join('\n');
}
