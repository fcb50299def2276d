import { expect, test } from 'vitest';
import { newsText } from '../../src/extension/attention/news-text';
import { describeAge } from '../../src/extension/history/age';

test("an agent's words come last, on one line, clipped and with no link", () => {
  expect(newsText('Codex', 'finished', 'Fix it')).toBe('Codex finished in “Fix it”.');
  expect(newsText('Codex', 'failed', 'Fix it', 'One\n  two')).toMatch(/”: One two$/);
  expect(newsText('Codex', 'failed', '[a](command:x)', '[b](command:y)')).not.toContain('](');
  expect(newsText('Codex', 'failed', 'Fix it', `x${'😀'.repeat(500)}`)).toMatch(/x(😀){99}…$/u);
});

test.each([
  [-5, 'now'],
  [0.9, 'now'],
  [59, '59m ago'],
  [60, '1h ago'],
  [3 * 24 * 60, '3d ago'],
  [400 * 24 * 60, '1y ago'],
])('an age of %d minutes reads "%s"', (minutes, text) => {
  expect(describeAge(0, minutes * 60_000)).toBe(text);
});
