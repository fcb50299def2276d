import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { contentOf, describeContent, encodeText } from '../../src/ledger/files/content';
import { diffLines, originsOf } from '../../src/ledger/files/line-diff';
import { anyBytes, fromBytes } from './support/bytes';
import { Replica } from './support/replica';
import { check } from './support/runs';

describe('any bytes', () => {
  test('come back as they were, through the records of a history', () => {
    const property = fc.property(fc.array(anyBytes, { minLength: 1, maxLength: 3 }), (versions) => {
      const replica = new Replica();
      for (const bytes of versions) {
        const content = fromBytes(bytes);
        replica.edit('ada', content);
        const { form, lines } = replica.fork('other').content;

        expect(form).toEqual(content.form);
        expect(form.type !== 'text' || encodeText(lines, form.encoding).equals(bytes)).toBe(true);
      }
    });
    check(500, property);
  });
});

describe('a file', () => {
  test.each([
    ['UTF-8', '63 61 66 c3 a9 0a', 'café\n'],
    ['UTF-8 with a mark', 'ef bb bf c3 a9', 'é'],
    ['UTF-16 LE', 'ff fe e9 00 0d 00 0a 00', 'é\r\n'],
    ['UTF-16 BE', 'fe ff 00 e9 00 0a', 'é\n'],
    ['Windows-1252', '93 80 e9 94 0a', '“€é”\n'],
  ])('in %s is read as text', (_, hex, shown) => {
    expect(describeContent(fromBytes(Buffer.from(hex.replaceAll(' ', ''), 'hex')))).toBe(shown);
  });

  test.each([
    ['a zero byte', Buffer.from('a\0b')],
    ['half a surrogate pair', Buffer.from('fffe00d8', 'hex')],
    ['an odd length in UTF-16', Buffer.from('fffe61', 'hex')],
    ['more than a mebibyte', Buffer.alloc(1024 * 1024 + 1, 'a\n')],
  ])('with %s is binary', (_, bytes) => {
    expect(contentOf({ type: 'file', bytes, mode: 0o644 }).form.type).toBe('binary');
  });
});

describe('the differences of two texts', () => {
  function patched(old: string[], next: string[]): string[] {
    let kept = 0;
    const parts = diffLines(old, next).map(({ from, to, newFrom, newTo }) => {
      const part = [...old.slice(kept, from), ...next.slice(newFrom, newTo)];
      kept = to;
      return part;
    });
    return [...parts.flat(), ...old.slice(kept)];
  }

  test('turn the one into the other', () => {
    const lines = fc.array(fc.constantFrom(...'aabbcdefg'), { maxLength: 30, size: 'max' });
    const property = fc.property(lines, lines, (old, next) => {
      expect(patched(old, next)).toEqual(next);
      expect(originsOf(old, next).map((from, index) => old[from] ?? next[index])).toEqual(next);
    });
    check(1000, property);
  });

  test('do so too when thousands of lines have moved', () => {
    const old = Array.from({ length: 4000 }, (_, index) => `${index % 3 === 0 ? '}' : index}`);
    const shuffled = fc.noShrink(fc.shuffledSubarray(old, { minLength: 3000 }));
    const property = fc.property(shuffled, (next) => {
      expect(patched(old, next)).toEqual(next);
    });
    check(3, property);
  });
});
