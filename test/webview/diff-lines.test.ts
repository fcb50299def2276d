import { expect, test } from 'vitest';
import { diffLines } from '../../src/webview/rows/diff-lines';

const numbered = (count: number, prefix = ''): string =>
  Array.from({ length: count }, (_, index) => `${prefix}${index}\n`).join('');

test('unchanged lines far from a change become a gap', () => {
  const before = numbered(20);
  const after = before.replace('0\n', 'first\n').replace('19\n', 'last\n');
  expect(diffLines(before, after).map(({ kind, text }) => `${kind} ${text}`)).toEqual([
    'removed 0',
    'added first',
    'context 1',
    'context 2',
    'gap ',
    'context 17',
    'context 18',
    'removed 19',
    'added last',
  ]);
});

test('a missing final line break is mentioned only when it is the change', () => {
  expect(diffLines('a', 'b').map(({ kind }) => kind)).toEqual(['removed', 'added']);
  expect(diffLines('a\n', 'a').map(({ kind }) => kind)).toEqual(['removed', 'added', 'note']);
});

test('a rewrite too large to compare still shows every line', () => {
  const lines = diffLines(numbered(30_000, 'old'), numbered(30_000, 'new'));
  expect(lines.filter(({ kind }) => kind === 'removed')).toHaveLength(30_000);
  expect(lines.filter(({ kind }) => kind === 'added')).toHaveLength(30_000);
});
