import fc from 'fast-check';
import { createElement } from 'react';
import { renderToStaticMarkup } from 'react-dom/server';
import ReactMarkdown from 'react-markdown';
import remarkGfm from 'remark-gfm';
import { expect, test } from 'vitest';
import { LONGEST, sourceOf, Splitter } from '../../src/webview/list/pieces';

const WORDS = 'some words '.repeat(25).trim();
const BLOCKS = [
  WORDS,
  `${WORDS}\nand a second line`,
  '## Heading',
  'Heading\n---',
  '* * *',
  `- one\n- ${WORDS}`,
  `1. one\n\n   ${WORDS}\n\n2. two`,
  '- item\n\n  ```\n  code\n\n  more\n  ```',
  '- ```js\n  code\n  ```',
  '- item\nlazy line',
  `\`\`\`ts\n${WORDS}\n\nnot a paragraph\n\n- not a list\n\`\`\``,
  '````md\n```\n\ninner\n\n```\n````',
  '~~~\n```\n\n[guide]: https://example.com/not-this\n~~~',
  '```not a fence``` but code',
  '    indented\n\n    code',
  `> ${WORDS}\n>\n> more`,
  '| a | b |\n|---|---|\n| 1 | 2 |',
  'See [the guide][Guide] and [guide].',
  '[guide]: https://example.com/guide',
];
const documents = fc
  .tuple(
    fc.array(fc.constantFrom(...BLOCKS), { maxLength: 20, size: 'max' }),
    fc.constantFrom('\n', '\r\n'),
  )
  .map(([blocks, lineBreak]) => blocks.join('\n\n').replaceAll('\n', lineBreak));

function sources(text: string): string[] {
  const pieces = new Splitter().split(text);
  const definitions = pieces.flatMap((piece) => piece.definitions);
  return pieces.map((piece) => sourceOf(piece, definitions));
}

function html(markdown: string): string {
  const element = createElement(ReactMarkdown, { remarkPlugins: [remarkGfm] }, markdown);
  return renderToStaticMarkup(element).replace(/>\s+</g, '><');
}

function lines(count: number, line: (number: number) => string): string {
  return Array.from({ length: count }, (_, index) => `${line(index + 1)}\n`).join('');
}

test('the pieces render as the whole does', () => {
  fc.assert(
    fc.property(documents, (text) => {
      expect(sources(text).map(html).join('')).toBe(html(text));
    }),
  );
});

test('the pieces are the same however the text arrives, and lose none of it', () => {
  const oversized = fc.constantFrom(
    '',
    `\n\n\`\`\`\n${lines(3000, (number) => `line ${number}`)}`,
    `\n\n${lines(1500, (number) => `${number}. item`)}`,
    `\n\n${'x'.repeat(40_000)}`,
  );
  const steps = fc.array(fc.integer({ min: 1, max: 300 }), { minLength: 5 });
  fc.assert(
    fc.property(documents, oversized, steps, (start, rest, sizes) => {
      const text = start + rest;
      const splitter = new Splitter();
      for (let end = 0, step = 0; end < text.length; end += sizes[step++ % sizes.length]) {
        splitter.split(text.slice(0, end));
      }
      const pieces = splitter.split(text);
      expect(pieces).toEqual(new Splitter().split(text));
      expect(pieces.map((piece) => piece.text).join('')).toBe(text);
    }),
    { numRuns: 40 },
  );
});

test('finished pieces are not read again, unless the text was replaced', () => {
  const text = `${WORDS}\n\n`.repeat(20);
  const splitter = new Splitter();
  const before = splitter.split(text);
  expect(before).toHaveLength(10);
  expect(splitter.split(`${text}more`)[7]).toBe(before[7]);
  expect(splitter.split('Other.')).toMatchObject([{ text: 'Other.' }]);
});

test('an oversized fence goes on as code in the same language', () => {
  const pieces = sources(`\`\`\`py\n${lines(4000, (number) => `# note ${number}\n`)}\`\`\``);
  expect(pieces.length).toBeGreaterThan(2);
  for (const piece of pieces) {
    expect(html(piece)).toMatch(/^<pre><code class="language-py">[^<]+<\/code><\/pre>$/);
  }
});

test('an oversized table repeats its head, and an oversized list keeps counting', () => {
  const table = sources(`| a | b |\n|---|---|\n${lines(600, (number) => `| ${number} | b |`)}`);
  expect(table).toHaveLength(2);
  expect(html(table[1])).toMatch(/^<table><thead><tr><th>a<.*<td>600</);

  const list = sources(lines(500, (number) => `${number}. item\n   more`));
  expect(list).toHaveLength(2);
  expect(html(list[1])).toMatch(/^<ol start="\d{3}">/);
});

test('one endless line is cut, but not inside a word or a character', () => {
  const words = sources('words '.repeat(10_000));
  expect(words.every((piece) => piece.length <= LONGEST && piece.startsWith('words'))).toBe(true);
  const faces = sources(`x${'😀'.repeat(20_000)}`);
  expect(faces.map((piece) => /\p{Surrogate}/u.test(piece))).toEqual([false, false, false]);
});

test('a footnote goes with the piece that refers to it', () => {
  const filler = `${WORDS}\n\n`.repeat(4);
  const [first] = sources(`A claim.[^1]\n\n${filler}[^1]: The source.\n\n    And more.\n`);
  expect(html(first)).toMatch(/The source\..*And more\./s);
});
