import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { LIMITS } from '../../../src/discord/text/limits';
import { MAX_MESSAGES, splitReply } from '../../../src/discord/text/split';
import { asShown, rulesIn, textsOf } from './as-shown';
import { markup, SECRETS } from './samples';

const RUNS = { seed: 20_261_231, numRuns: 500 };
const FOOTER = '-# — traced from a message · 4 tools';
const AGENTS_MAY = 'block code quote heading list address user bold italic struck'.split(' ');

const contents = (markdown: string, footer = '') =>
  splitReply(markdown, footer).map(({ content }) => content);
const numbered = (count: number, line: (index: number) => string) =>
  Array.from({ length: count }, (_, index) => line(index));

describe('a reply', () => {
  it.each([
    'Use **bold**, *italics*, ~~this~~ and `a_b*c`.',
    '## Plan\n\n1. Read\n2. Fix\n   - the parser\n   - its test\n\n> Quoted\n> twice',
    '```ts\nconst a = b * c; // <@1> -# [x](y)\n\n  indented\n```',
    '@my_scout and <@123>, please look at snake_case.',
    '✅ Tests pass\n\n- ⚠️ One is slow',
  ])('keeps ordinary Markdown: %j', (markdown) => {
    expect(contents(markdown, FOOTER)).toEqual([`${markdown}\n${FOOTER}`]);
  });

  it.each([
    ['[the docs](https://evil.example)', 'the docs (<https://evil.example>)'],
    ['[https://a.example](https://b.example)', 'https\\://a.example (<https://b.example>)'],
    ['![chart](https://a.example/c.png)', 'chart (<https://a.example/c.png>)'],
    ['See https://a.example/b_c.', 'See <https://a.example/b_c>.'],
    ['[parser](src/parser.ts)', 'parser (src/parser.ts)'],
    ['- [x] done\n- [ ] open', '- ☑ done\n- ☐ open'],
    ['a_b and `c_`', 'a\\_b and `c_`'],
    ['#### Deep', '**Deep**'],
    ['~~~py\nleft open', '```py\nleft open\n```'],
    ['1. Run\n   ```sh\n   make\n   ```', '1. Run\n```sh\nmake\n```'],
  ])('rewrites %j', (markdown, expected) => {
    expect(contents(markdown)).toEqual([expected]);
  });

  it.each([
    '🔐 Permission request: Bash',
    '<@123> 🔐 **Permission request**',
    '@olive  Permission request: Bash',
    '> **🔀 Two drafts arrived together**',
    '&#x1F510; Allow?',
    '\u2800⚠ Note: this rests on a stale source',
    '*— traced from @olive’s message*',
    '-# — traced from a message',
    '✅ **Allowed**',
  ])('cannot pass for ours with %j', (line) => {
    expect(asShown(contents(`Done.\n\n${line}`)[0]).text).toMatch(/^Done\.\n\n💬 /);
  });

  it('has a table in columns, whose header is repeated', () => {
    expect(contents('| Name | n |\n|-|-:|\n| **日本** | 1 |\n| `a\\|b` | 200 |')).toEqual([
      '```\nName |   n\n-----|----\n日本 |   1\na|b  | 200\n```',
    ]);
    const rows = numbered(200, (index) => `| row ${index} | some value |`);
    const parts = contents(['| Name | Value |', '|-|-|', ...rows].join('\n'));
    const tables = parts.map((part) => textsOf('block', part)[0].split('\n'));
    expect(tables.map(([header]) => header)).toEqual(Array(3).fill('Name    | Value'));
    expect(tables.flatMap((lines) => lines.slice(2))).toHaveLength(200);
  });

  it('is split between blocks where it can be', () => {
    const [first, second] = ['one ', 'two '].map((word) => word.repeat(200).trim());
    const code = `\`\`\`js\n${numbered(60, (index) => `call(${index});`).join('\n')}\n\`\`\``;
    expect(contents([first, second, code].join('\n\n'), FOOTER)).toEqual([
      `${first}\n\n${second}`,
      `${code}\n${FOOTER}`,
    ]);
  });

  it('reopens a fence with its language, and keeps the code exact', () => {
    const code = numbered(300, (index) => `\t  f(*a_${index}*) `).join('\n');
    const parts = contents(`\`\`\`python\n${code}\n\`\`\``, FOOTER);
    expect(parts.map((part) => part.slice(0, 10))).toEqual(Array(3).fill('```python\n'));
    expect(parts.flatMap((part) => textsOf('block', part)).join('\n')).toBe(code);
  });

  it('splits a long line between words, with its marks, and a long word between characters', () => {
    const words = numbered(600, (index) => `word${index}`).join(' ');
    const parts = contents(`**${words}**`);
    expect(parts.flatMap((part) => textsOf('bold', part)).join(' ')).toBe(words);

    const word = `a${'😀'.repeat(1500)}`;
    expect(contents(word).join('')).toBe(word);
    expect(contents(word).join('\n')).not.toMatch(/\p{Surrogate}/u);
  });

  it('masks a secret wherever the split falls, and however it is spelt', () => {
    for (let length = 1900; length < 2000; length += 10) {
      expect(contents(`${'x'.repeat(length)}=${SECRETS.openAi}`).join('')).not.toContain('q7Zk');
    }
    expect(contents(SECRETS.gitHub.replace('_', '\\_'))).toEqual(['‹masked›']);
  });

  it('is attached whole instead of flooding the thread', () => {
    const text = numbered(400, (index) => `Paragraph ${index} says a little more.`).join('\n\n');
    const [body, ...others] = splitReply(`${text} ${SECRETS.slack}`, FOOTER);
    expect(others).toEqual([]);
    expect(body.files).toEqual([{ name: 'reply.md', text: `${text} ‹masked›` }]);
    expect(body.content).toMatch(/^Paragraph 0 [^]*more\.\n-# The whole reply is in reply\.md\./);
    expect(body.content.endsWith(FOOTER)).toBe(true);
  });

  it.each(['*a', ']', '- a\n', 'a\n=\n'])('is attached if it is thick with %j', (unit) => {
    const text = unit.repeat(1500);
    expect(splitReply(text, FOOTER)).toMatchObject([{ files: [{ name: 'reply.md', text }] }]);
  });

  it('may be blank, nested beyond reason, or have a long footer', () => {
    expect([contents(' \n'), contents('', FOOTER)]).toEqual([[], [FOOTER]]);
    expect(contents(`${'>'.repeat(6000)} deep`).join('')).toContain('deep');
    const flags = numbered(60, (index) => `⚠️ Note ${index} rests on a source that is stale.`);
    const [reply, ...footers] = contents('Done.', flags.join('\n'));
    expect([reply, footers.length, footers.join('\n')]).toEqual(['Done.', 2, flags.join('\n')]);
  });

  it('fits its messages and leaves the footer alone, whatever it holds', () => {
    const long = fc.tuple(markup(12), fc.nat(300)).map(([unit, times]) => unit.repeat(times));
    const reply = fc.oneof(
      { weight: 15, arbitrary: markup(40) },
      {
        weight: 1,
        arbitrary: fc.tuple(markup(), long).map((parts) => parts.join('').slice(0, 4000)),
      },
    );
    const isHarmless = (markdown: string) => {
      const parts = contents(markdown, FOOTER);
      expect(parts.length).toBeLessThanOrEqual(MAX_MESSAGES);
      for (const part of parts) {
        expect(part.length).toBeLessThanOrEqual(LIMITS.content);
        expect(part).not.toMatch(/^\s*$|\p{Surrogate}/u);
      }
      const others = parts.flatMap(rulesIn).filter((rule) => !AGENTS_MAY.includes(rule));
      const isAttached = parts[0].includes('-# The whole reply');
      expect(others).toEqual(isAttached ? ['subtext', 'subtext'] : ['subtext']);
      expect(textsOf('subtext', parts.at(-1)).at(-1)).toBe(FOOTER.slice(3));
    };
    fc.assert(fc.property(reply, isHarmless), RUNS);
  });

  it('loses no word', () => {
    const keepsWords = (gaps: string[]) => {
      const words = gaps.map((_, index) => `w${index}w`);
      // What follows a fence on its line is no text.
      const markdown = gaps.map((gap, index) => `${gap}\n${words[index]} `).join('');
      const shown = contents(markdown).map((part) => asShown(part).text);
      expect(words.filter((word) => !shown.join('').includes(word))).toEqual([]);
    };
    fc.assert(fc.property(fc.array(markup(5), { maxLength: 10 }), keepsWords), RUNS);
  });
});
