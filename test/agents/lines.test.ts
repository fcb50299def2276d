import { expect, test } from 'vitest';
import { LineSplitter, LineTooLongError } from '../../src/agents/acp/lines';

test('gives the same lines wherever the chunks are cut', () => {
  const bytes = Buffer.from('först\n\n結び目\nrest');
  for (let cut = 0; cut <= bytes.length; cut++) {
    const lines = new LineSplitter(100);
    const found = [...lines.push(bytes.subarray(0, cut)), ...lines.push(bytes.subarray(cut))];
    expect([...found, lines.flush()]).toEqual(['först', '', '結び目', 'rest']);
  }
});

test('limits each line, not their sum', () => {
  expect([...new LineSplitter(4).push(Buffer.from('abcd\nefgh\n'))]).toEqual(['abcd', 'efgh']);
});

test('refuses a long line before it has ended, after giving those before it', () => {
  const lines = new LineSplitter(4).push(Buffer.from('ok\nabcde'));
  expect(lines.next().value).toBe('ok');
  expect(() => lines.next()).toThrow(LineTooLongError);
});
