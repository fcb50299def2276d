import { describe, expect, test } from 'vitest';
import { canonicalJson, hashContent, hashPatch, sha256 } from '../../src/ledger/hash';
import { entry } from './support/entries';

describe('canonical JSON, by the examples of RFC 8785', () => {
  test('writes numbers, strings and literals in one way', () => {
    const input = String.raw`{
      "numbers": [333333333.33333329, 1E30, 4.50, 2e-3, 0.000000000000000000000000001],
      "string": "\u20ac$\u000F\u000aA'\u0042\u0022\u005c\\\"\/",
      "literals": [null, true, false]
    }`;
    expect(canonicalJson(JSON.parse(input))).toBe(
      '{"literals":[null,true,false],"numbers":[333333333.3333333,1e+30,4.5,0.002,1e-27],' +
        String.raw`"string":"€$\u000f\nA'B\"\\\\\"/"}`,
    );
  });

  test('sorts keys by UTF-16 code units', () => {
    const input = { '\u20ac': 5, '\r': 1, '\ufb33': 7, '1': 2, '😀': 6, '\u0080': 3, '\u00f6': 4 };
    expect(canonicalJson(input)).toBe(
      '{"\\r":1,"1":2,"\u0080":3,"\u00f6":4,"\u20ac":5,"😀":6,"\ufb33":7}',
    );
  });

  test.each([
    ['8000000000000000', '0'],
    ['0000000000000001', '5e-324'],
    ['7fefffffffffffff', '1.7976931348623157e+308'],
    ['4340000000000000', '9007199254740992'],
    ['444b1ae4d6e2ef50', '1e+21'],
    ['3eb0c6f7a0b5ed8d', '0.000001'],
  ])('writes the double %s as %s', (bits, text) => {
    expect(canonicalJson(Buffer.from(bits, 'hex').readDoubleBE())).toBe(text);
  });

  test.each([NaN, Infinity, undefined])('refuses %s', (value) => {
    expect(() => canonicalJson(value)).toThrow();
  });
});

describe('the hash of a record', () => {
  const [first, second] = ['a'.repeat(64), 'b'.repeat(64)];
  const record = entry(1, { actor: 'owner@home', caused_by: [second, first] });

  test('is SHA-256 over exactly this text', () => {
    expect(sha256('abc')).toBe('ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad');
    const text =
      `{"actor":"owner@home","caused_by":["${first}","${second}"],"channel":"main",` +
      `"effect":"pure","patch":"${sha256('{"text":"Message 1"}')}","role":"owner",` +
      '"target":{"anchor":"","artifact":"turn:1"},"v":1,"verb":"channel.message"}';
    expect(hashContent(record)).toBe(sha256(text));
  });

  test('ignores the order and repetition of causes', () => {
    expect(hashContent({ ...record, caused_by: [first, second, first] })).toBe(record.hash);
  });

  test('ignores the envelope, and holds when the patch is erased', () => {
    const erased = { ...record, patch: null, time: 99, key: '', signature: '', seq: 5 };
    expect(hashContent(erased)).toBe(record.hash);
  });

  test('counts an absent and an undefined field of a patch as the same', () => {
    expect(hashPatch({ b: 1, a: 2, c: undefined })).toBe(hashPatch({ a: 2, b: 1 }));
  });
});
