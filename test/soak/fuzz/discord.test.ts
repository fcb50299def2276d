import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { LIMITS } from '../../../src/discord/text/limits';
import { MAX_MESSAGES, splitReply } from '../../../src/discord/text/split';
import { wrapped } from '../../../src/discord/text/wrap';
import { asShown, textsOf } from '../../discord/text/as-shown';
import { markup, SECRETS } from '../../discord/text/samples';
import { SEED } from '../support/size';
import { runs } from './damage';

// test/discord/text has short texts that are dense with signs. These are long enough to be cut.
const FOOTER = '-# 4 tools';

/** Writes a block of so many words, each of which `next` makes unlike any other. */
type Writer = (next: () => string, length: number) => string;

const words: Writer = (next, length) => Array.from({ length }, next).join(' ');
const rows = (length: number, row: () => string) =>
  Array.from({ length: Math.ceil(length / 4) }, row).join('\n');

const WRITERS: Writer[] = [
  words,
  (next, length) => `**${words(next, length)}**`,
  (next, length) => `\`${words(next, length)}\``,
  (next, length) => `## ${words(next, length)}`,
  (next, length) => `[${words(next, length)}](https://a.example)`,
  (next, length) => `> - ${words(next, length)}`,
  (next, length) => words(() => `😀${next()}é`, length),
  (next, length) => rows(length, () => `1. ${words(next, 2)}\n   - ${words(next, 2)}`),
  (next, length) => `\`\`\`ts\n${rows(length, () => `  ${words(next, 4)}`)}\n\`\`\``,
  (next, length) => `| a | b |\n|-|-|\n${rows(length, () => `| ${next()} | ${words(next, 3)} |`)}`,
];

const reply = fc
  .array(fc.tuple(fc.constantFrom(...WRITERS), fc.noBias(fc.integer({ min: 1, max: 500 }))), {
    minLength: 1,
    maxLength: 6,
  })
  .map((blocks) => {
    let count = 0;
    return blocks.map(([write, length]) => write(() => `w${count++}w`, length)).join('\n\n');
  });

const wordsIn = (text: string) => text.match(/w\d+w/g) ?? [];

describe(`splitting for Discord (seed ${SEED})`, () => {
  test('shows each word of a long reply once and in order, or attaches it exactly', () => {
    const counts = { cut: 0, attached: 0 };
    const losesNothing = (markdown: string) => {
      const parts = splitReply(markdown, FOOTER);
      const shown = parts.flatMap(({ content }) => wordsIn(asShown(content).text));
      const [file] = parts[0].files ?? [];
      counts.cut += Number(parts.length > 1);
      counts.attached += Number(file !== undefined);

      expect(parts.length).toBeLessThanOrEqual(MAX_MESSAGES);
      expect(parts.filter(({ content }) => content.length > LIMITS.content)).toEqual([]);
      expect(shown).toEqual(wordsIn(markdown).slice(0, file ? shown.length : undefined));
      expect(file?.text ?? markdown).toBe(markdown);
      expect(textsOf('subtext', parts.at(-1).content).at(-1)).toBe('4 tools');
    };
    fc.assert(fc.property(reply, losesNothing), runs(40, 5000));
    expect(counts.cut).toBeGreaterThan(0);
    expect(counts.attached).toBeGreaterThan(0);
  });

  test('lets no secret out, in a message or the file, wherever it stands', () => {
    const secret = fc.constantFrom(...Object.values(SECRETS));
    fc.assert(
      fc.property(reply, fc.nat(), markup(4), secret, (markdown, place, signs, key) => {
        const at = place % markdown.length;
        const text = `${markdown.slice(0, at)}${signs} ${key} ${markdown.slice(at)}`;
        expect(JSON.stringify(splitReply(text, FOOTER))).not.toContain(key.slice(-12));
      }),
      runs(40, 5000),
    );
  });

  test('cuts any line into parts that fit, split no character and join up again', () => {
    const line = fc.string({ unit: 'binary', maxLength: 300, size: 'max' });
    const escape = (part: string) => part.replace(/[^\w\s]/gu, '\\$&');
    fc.assert(
      fc.property(line, fc.integer({ min: 10, max: 100 }), (text, room) => {
        const parts = wrapped(text, room, escape);

        expect(parts.join('')).toBe(text);
        expect(parts.filter((part) => escape(part).length > room)).toEqual([]);
        expect(parts.filter((part) => /\p{Surrogate}/u.test(part))).toEqual([]);
      }),
      runs(200, 50_000),
    );
  });
});
