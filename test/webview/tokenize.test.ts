import { expect, test } from 'vitest';
import { tokenize } from '../../src/webview/markdown/highlighting/tokenize';

const dark = { name: 'Out of reach', kind: 'dark' } as const;

test.each([
  ['ts', 'const a = "b";\r\n\r\n  // c\n'],
  ['py', 'def a():\n\treturn 1'],
  ['bash', 'echo "$HOME"'],
  ['rs', 'fn main() {}'],
  ['json', '{"a": 1}'],
])('%s gets colours from a stock theme, and loses no character', async (language, code) => {
  const tokens = await tokenize({ code, language, theme: dark });
  expect(tokens.map(({ text }) => text).join('')).toBe(code);
  expect(new Set(tokens.map(({ color }) => color)).size).toBeGreaterThan(1);
});

test('a theme’s own rules decide the colours', async () => {
  const rules = [{ scope: 'string', settings: { foreground: '#123456' } }];
  const theme = { name: 'Mine', kind: 'light', rules } as const;
  expect(await tokenize({ code: 'let a = "b"', language: 'js', theme })).toEqual([
    { text: 'let a = ' },
    { text: '"b"', color: '#123456' },
  ]);
});

test('an unknown language stays plain', async () => {
  expect(await tokenize({ code: 'a b', language: 'constructor', theme: dark })).toEqual([
    { text: 'a b' },
  ]);
});
