import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { codeBlock, fitted, inlineCode, plain, quoted } from '../../../src/discord/text/escape';
import { asShown, rulesIn, textsOf } from './as-shown';
import { markup, SECRETS } from './samples';

const RUNS = { seed: 20_261_231, numRuns: 1000 };
/** It would close any mark that was left open before it. */
const AFTER = '\n-# ours `a_ * ~~ ||` ```b```';

describe('untrusted text', () => {
  it('is shown as it is, and leaves what follows alone', () => {
    const isLiteral = (text: string) => {
      const { text: shown, found } = asShown(plain(text) + AFTER);
      expect(shown).toBe(text + asShown(AFTER).text);
      expect(found.filter(({ rule }) => rule !== 'address')).toEqual(asShown(AFTER).found);
    };
    fc.assert(fc.property(markup(), isLiteral), RUNS);
  });

  it('stays inside its quote, its span or its block', () => {
    const staysInside = (text: string) => {
      const spelt = text.replaceAll('\ufe0f', '\\ufe0f');
      const ours = rulesIn(AFTER);
      const lines = text.trimEnd().split('\n');
      expect(textsOf('quote', quoted(text) + AFTER)).toEqual(lines);
      expect(rulesIn(inlineCode(text) + AFTER)).toEqual(['code', ...ours]);
      expect(asShown(inlineCode(text)).text.trim()).toBe(spelt.replaceAll('\n', ' ⏎ ').trim());
      expect(rulesIn(codeBlock(text, text) + AFTER)).toEqual(['block', ...ours]);
      expect(asShown(codeBlock(text)).text.trim()).toBe(spelt.trim());
    };
    fc.assert(fc.property(markup(), staysInside), RUNS);
  });

  it('keeps an address a link to itself', () => {
    expect(plain('See https://a.example/b_c?d=1.')).toBe('See <https://a.example/b_c?d=1>.');
  });

  it.each([plain, inlineCode, codeBlock, quoted])('cannot hide or turn around in %o', (escape) => {
    const shown = asShown(escape('rm\u200b -rf \u202etxt.a\u2066\r\u001b[8m\u{e0041}')).text;
    expect(shown).toBe(String.raw`rm\u200b -rf \u202etxt.a\u2066\u000d\u001b[8m\udb40\udc41`);
  });

  it('keeps in prose what emoji and other scripts need', () => {
    const text = '⚠️ 👩‍💻 ❤️‍🔥 می‌خواهم 5\u00a0km';
    expect(plain(text)).toBe(text);
    expect(inlineCode('a\u00a0b')).toBe('`a\\u00a0b`');
  });

  it('gets no language that could colour it away or break the fence', () => {
    expect(['sh', 'ansi', 'a\nb'].map((language) => codeBlock('x', language))).toEqual([
      '```sh\nx\n```',
      '```\nx\n```',
      '```\nx\n```',
    ]);
  });

  it.each([plain, inlineCode, codeBlock, quoted])('is masked before %o escapes it', (escape) => {
    expect(asShown(escape(`use ${SECRETS.gitHub} now`)).text).toBe('use ‹masked› now');
  });

  it('is cut to a limit that counts its escapes, and never through a secret or a character', () => {
    const escapes = fc.constantFrom(plain, inlineCode, codeBlock, quoted);
    const fits = (text: string, limit: number, escape: typeof plain) => {
      const cut = fitted(`${text} ${SECRETS.gitHub} ${text}`, limit, escape);
      expect(cut.length).toBeLessThanOrEqual(limit);
      expect(cut).not.toMatch(/ghp|\p{Surrogate}|\\ud83d/u);
    };
    fc.assert(fc.property(markup(), fc.integer({ min: 10, max: 200 }), escapes, fits), RUNS);
    expect([fitted('a*b', 4), fitted('a*bcd', 5)]).toEqual(['a\\*b', 'a\\*b…']);
  });
});
