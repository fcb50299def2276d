import { expect, test } from 'vitest';
import { abridged } from '../../src/common/abridged';
import { Needles } from '../../src/ledger/erasing/needles';

const SECRET = 'pa"ss\\word-0123456789';
const needles = Needles.ofSecret(SECRET);

test.each([
  ['each time that it is there', `${SECRET} and ${SECRET}`, '[erased] and [erased]'],
  ['in JSON', JSON.stringify({ key: SECRET }), '{"key":"[erased]"}'],
  ['in JSON within JSON', JSON.stringify(JSON.stringify(SECRET)), '"\\"[erased]\\""'],
  ['cut short in a title', `Use ${SECRET.slice(0, 9)}…`, 'Use [erased]…'],
  ['cut short by the end of a reply', `Use ${SECRET.slice(0, 14)}`, 'Use [erased]'],
  [
    'on both sides of a gap',
    abridged(SECRET, 18),
    '[erased]\n… 3 characters are left out …\n[erased]',
  ],
])('a secret is struck %s', (_, text, left) => {
  expect(needles.strike(text)).toBe(left);
});

test('a text that only begins like it is left alone', () => {
  expect(needles.areIn(`${SECRET.slice(0, -1)}x`)).toBe(false);
});

test('pieces keep what is theirs, wherever they are cut', () => {
  const text = `a ${SECRET} b`;
  for (let first = 0; first <= text.length; first++) {
    for (let second = first; second <= text.length; second++) {
      const pieces = [text.slice(0, first), text.slice(first, second), text.slice(second)];
      expect(needles.strikeAcross(pieces).join('')).toBe('a [erased] b');
    }
  }
});

test('the lines of a secret are found apart, with any line ending', () => {
  const key = Needles.ofSecret('MIIEvQIBADANBgkq\nhkiG9w0BAQEFAASC\n');
  expect(key.strike('1: MIIEvQIBADANBgkq\r\n2: hkiG9w0BAQEFAASC\r\n')).toBe(
    '1: [erased]\r\n2: [erased]\r\n',
  );
});

test('so are they when a box has joined them', () => {
  const [first, second] = ['A'.repeat(64), 'B'.repeat(64)];
  expect(Needles.ofSecret(`${first} ${second}`).strike(`${first}\n${second}`)).toBe(
    '[erased]\n[erased]',
  );
});
