import path from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { stringify } from 'yaml';
import type { Parsed } from '../../../src/knot/format/definitions';
import { Frontmatter } from '../../../src/knot/format/frontmatter';
import { parseKnot } from '../../../src/knot/format/knot';
import { parseProfile } from '../../../src/knot/format/profile';
import { parseRule } from '../../../src/policy/rule';
import { SEED } from '../support/size';
import { damage, runs } from './damage';

const SIGNS = [
  ...[...':-#[]{},&*!|>?"\'\\%@ \t\n\r', '---\n', '\n...\n', ': ', '\n- ', '&a ', '*a', '!!int '],
  ...['\n__proto__: a\n', '\nconstructor: a\n', '\n? [a]\n', '\n<<: *a\n', '\u2028', '\ufeff'],
];
const KNOT = `---
name: menu-check
agent-profile-ref: chef
strand-dir: "event:prices-loom:Changed"
event-description: >
  A price has changed.
git-versioned: no
---
Check the prices.
`;
const PROFILE = `---
name: chef
model-ref: fast
timeout: 60
tools:
  - read, web
  - Bash(npm test*)
---
You run a kitchen.
`;
const MODELS = 'models:\n  fast: &a\n    model: 4.10\n    thinking-level: low\n  slow: *a\n';

const ROOT = path.resolve('project');
const FILE = path.join(ROOT, 'rig', 'shop-loom', 'a.md');
const PLACE = { root: ROOT, folder: path.join(ROOT, 'rig'), userHome: ROOT };

const damaged = (text: string) => damage(SIGNS).map((spoil) => String(spoil(Buffer.from(text))));

function expectValueOrErrors({ value, problems }: Parsed<unknown>, text: string): void {
  const lineCount = text.split(/\r\n|\r|\n/).length;
  expect(value === undefined).toBe(problems.some(({ severity }) => severity === 'error'));
  for (const { line, message } of problems) {
    expect(line).toBeGreaterThanOrEqual(1);
    expect(line).toBeLessThanOrEqual(lineCount);
    expect(message).not.toMatch(/undefined|\[object|is not a function|Cannot read/);
  }
}

describe(`frontmatter (seed ${SEED})`, () => {
  test('gives back any values that YAML can write, as text, with their lines and the body', () => {
    const key = fc.oneof(fc.stringMatching(/^[a-z][\w-]{0,8}$/), fc.constant('__proto__'));
    const value = fc.oneof(fc.string({ unit: 'grapheme' }), fc.constantFrom('4.10', 'no', '---'));
    const pairs = fc.uniqueArray(fc.tuple(key, value), { selector: ([name]) => name });
    const body = fc.array(fc.constantFrom('Text', '---', '', '  - a: b', '# é'));
    const ending = fc.constantFrom('\n', '\r\n', '\r');

    fc.assert(
      fc.property(pairs, body, ending, (all, prompt, lineEnd) => {
        const yaml = all.map((pair) => stringify(new Map([pair]), { lineWidth: 0 })).join('');
        const text = `---\n${yaml}---\n${prompt.join('\n')}`;
        const matter = new Frontmatter(FILE, text.replaceAll('\n', lineEnd));

        expect(matter.keys.map((name) => [name, matter.text(name) ?? ''])).toEqual(
          all.map(([name, each]) => [name, each.trim()]),
        );
        for (const name of matter.keys) {
          expect(text.split('\n')[matter.lines[name] - 1]).toContain(name);
        }
        expect(matter).toMatchObject({ problems: [], body: prompt.join('\n').trim() });
      }),
      runs(200, 30_000),
    );
  });

  test('of a damaged knot gives a knot that is safe to run, or errors on its lines', () => {
    let accepted = 0;
    const isSafe = (text: string) => {
      const parsed = parseKnot(FILE, text, PLACE);
      expectValueOrErrors(parsed, text);
      if (parsed.value) {
        accepted++;
        const { id, profile, prompt, event, strandFolder } = parsed.value;
        expect(prompt).not.toBe('');
        // These become names of files.
        for (const name of [id, profile, event?.id ?? 'none']) {
          expect(name).toMatch(/^(?!\.\.?$)[^/\\\0\n]+$/);
        }
        expect(path.isAbsolute(strandFolder)).toBe(true);
      }
    };
    fc.assert(fc.property(damaged(KNOT), isSafe), runs(500, 100_000));
    expect(accepted).toBeGreaterThan(20);
  });

  test('of a damaged profile or models.yml gives sound rules and a timeout, or errors', () => {
    const files = fc.oneof(
      fc.tuple(damaged(PROFILE), fc.constant(MODELS)),
      fc.tuple(fc.constant(PROFILE), damaged(MODELS)),
    );
    let accepted = 0;
    const isSound = ([text, models]: string[]) => {
      const parsed = parseProfile(FILE, text, models);
      expectValueOrErrors(parsed, text);
      accepted += Number(parsed.value !== undefined);
      const { tools = [], timeout = 1 } = parsed.value ?? {};
      expect(() => tools.map(parseRule)).not.toThrow();
      expect(Number.isInteger(timeout) && timeout > 0).toBe(true);
    };
    fc.assert(fc.property(files, isSound), runs(500, 100_000));
    expect(accepted).toBeGreaterThan(20);
  });
});
