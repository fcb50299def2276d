import { expect, test } from 'vitest';
import { clip, plainOutput } from '../../src/webview/shared/terminal-text';

test.each([
  ['colours', '\u001b[1;31mred\u001b[0m', 'red'],
  ['a link', '\u001b]8;;https://example.com\u0007docs\u001b]8;;\u0007', 'docs'],
  ['a progress bar', '10%\r50%\r\u001b[2K100%\r\ndone\r\n', '100%\ndone'],
  ['half an escape', 'so far\u001b[38;5', 'so far'],
  ['other controls', 'a\u0007\u0000\tb', 'a\tb'],
])('output with %s reads as a terminal shows it', (_, output, shown) => {
  expect(plainOutput(output)).toBe(shown);
});

test('clipping bounds both the lines and their length', () => {
  const lines = Array.from({ length: 30 }, (_, index) => String(index));
  expect(clip(lines.join('\n'), 'start')).toBe(lines.slice(0, 10).join('\n'));
  expect(clip(lines.join('\n'), 'end')).toBe(lines.slice(20).join('\n'));
  expect(clip('x'.repeat(5000), 'start')).toHaveLength(1200);
});
