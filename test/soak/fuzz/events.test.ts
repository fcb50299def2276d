import { readFileSync, rmSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import type { Knot } from '../../../src/knot/format/definitions';
import { deliver, factsOf, parseEvents, type KnotEvent } from '../../../src/knot/run/events';
import { tempFolder } from '../../support/sandbox';
import { SEED } from '../support/size';
import { damage, runs } from './damage';

const SIGNS = [...':`~|> \t\n\r', '```', '---\n', '\u2028', '\nevent: B\n', '\ntarget-knot: a\n'];

const word = fc.stringMatching(/^[A-Za-z]\w{0,6}$/);
const phrase = fc
  .array(fc.oneof(word, fc.constantFrom('a: b', '#', '"', '`', 'é😀', '[', 'a\u2028b', '---x')))
  .map((words) => ['Text', ...words].join(' '));
const event = fc
  .record({
    id: word,
    payload: fc.dictionary(
      word.map((key) => `x-${key}`),
      phrase,
      { maxKeys: 3 },
    ),
    prose: fc.array(fc.oneof(phrase, fc.constantFrom('', '---', 'event: Other'))),
  })
  .map(({ id, payload, prose }): KnotEvent => {
    return { id, fields: { event: id, ...payload }, prose: prose.join('\n').trim() };
  });
const fence = fc.constantFrom('```markdown', '~~~md', '  ````Markdown ');
/** What agents put around their blocks, none of which is an event. */
const aside = fc.oneof(
  phrase,
  fc.constantFrom(
    '---\nevent: Bare\n---',
    '```yaml\n---\nevent: Code\n---\n```',
    '```md\n# A\n```',
  ),
);
const parts = fc.array(fc.record({ event, fence, aside }), { maxLength: 4 });

function blockOf({ fields, prose }: KnotEvent, opening: string): string {
  const pairs = Object.entries(fields).map((pair) => pair.join(': '));
  return [opening, '---', ...pairs, '---', prose, opening.replace(/\w+/, '')].join('\n');
}

function replyOf(all: { event: KnotEvent; fence: string; aside: string }[]): string {
  return all.map((each) => `${each.aside}\n${blockOf(each.event, each.fence)}\n`).join('');
}

describe(`event blocks (seed ${SEED})`, () => {
  test('are all found, whole and in order, whatever is around them', () => {
    fc.assert(
      fc.property(parts, fc.constantFrom('\n', '\r\n'), (all, lineEnd) => {
        const events = parseEvents(replyOf(all).replaceAll('\n', lineEnd));
        expect(events).toEqual(all.map((each) => each.event));
      }),
      runs(300, 50_000),
    );
  });

  test('after a damaged reply are still found', () => {
    fc.assert(
      fc.property(parts, damage(SIGNS), event, (all, spoil, last) => {
        const reply = `${spoil(Buffer.from(replyOf(all)))}\n${blockOf(last, '```markdown')}`;
        expect(parseEvents(reply).at(-1)).toEqual(last);
      }),
      runs(300, 50_000),
    );
  });

  test('however damaged, are delivered whole and cannot name another sender', () => {
    const strandFolder = tempFolder();
    const producer = { id: 'check' } as Knot;
    let delivered = 0;

    fc.assert(
      fc.property(event, damage(SIGNS), (sent, spoil) => {
        const reply = spoil(Buffer.from(blockOf(sent, '```md'))).toString();
        for (const found of parseEvents(reply)) {
          const subscriber = { strandFolder, event: { producer: 'check', id: sent.id } } as Knot;
          for (const { file } of deliver(producer, found, [subscriber])) {
            delivered++;
            const text = readFileSync(file, 'utf8');
            rmSync(file);
            // As YAML would split it, also at a lone carriage return.
            const lines = text.split(/\r\n?|\n/);
            const head = lines.slice(1, lines.indexOf('---', 1));

            expect(factsOf(text, undefined)).toEqual({ event: sent.id, source: 'check' });
            expect(head.filter((line) => line.startsWith('target-knot:'))).toHaveLength(1);
            expect(text).toContain(found.prose);
            const payload = Object.entries(found.fields).filter(([key]) => key.startsWith('x-'));
            payload.forEach((pair) => expect(head).toContain(pair.join(': ')));
          }
        }
      }),
      runs(200, 20_000),
    );
    expect(delivered).toBeGreaterThan(20);
  });
});
