import { expect, test } from 'vitest';
import { isNumber, isString, listOf, objectOf, optional } from '../../src/extension/checks';

const areNotes = listOf(
  objectOf<{ name: string; pid?: number }>({ name: isString, pid: optional(isNumber) }),
);

test.each([[[]], [[{ name: 'a' }]], [[{ name: 'a', pid: 1, later: true }]]])(
  '%j passes',
  (value) => {
    expect(areNotes(value)).toBe(true);
  },
);

test.each([
  [undefined],
  [{ name: 'a' }],
  [[null]],
  [['a']],
  [[{ pid: 1 }]],
  [[{ name: 'a', pid: '1' }]],
  [[{ name: 'a', pid: null }]],
  [[{ name: 'a', pid: NaN }]],
])('%j does not pass', (value) => {
  expect(areNotes(value)).toBe(false);
});
