import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { buildPolicy } from '../../../src/policy/policy';
import { parseRule, RuleError, type Rule } from '../../../src/policy/rule';
import { policySite } from '../../policy/support';
import { SEED } from '../support/size';
import { damage, runs } from './damage';

const SIGNS = [...'()[]{}*?!+@|,:./\\~\'" \n\0-', '**', '..', 'domain:'];
const SOUND = [
  'Bash(git push --force*)',
  `Bash(CI=1 npm run "a b" 'c':*)`,
  'Read(~/notes/**/*.{md,txt})',
  'Edit(./app/(shop)/[id]/**)',
  'WebFetch(domain:*.example.test)',
  'mcp__files__*',
];
const CALLS = ['Read(src/a.ts)', 'Edit(a.md)', 'Bash(make all)', 'WebFetch(https://example.test)'];

const pattern = fc.string({ unit: fc.constantFrom(...SIGNS, 'a', 'src', 'é'), maxLength: 12 });
const tool = fc.constantFrom('Bash', 'Read', 'edit', 'Write', 'WebFetch', 'mcp__a', '');
const ruleText = fc.oneof(
  fc.tuple(tool, pattern).map(([name, text]) => `${name}(${text})`),
  fc
    .tuple(fc.constantFrom(...SOUND), damage(SIGNS))
    .map(([text, spoil]) => spoil(Buffer.from(text)).toString()),
);

function read(text: string): Rule | RuleError {
  try {
    return parseRule(text);
  } catch (error) {
    expect(error).toBeInstanceOf(RuleError);
    return error;
  }
}

describe(`a permission rule (seed ${SEED})`, () => {
  test('is refused with a reason, or reads the same when it is written out again', () => {
    const isStable = (text: string) => {
      const rule = read(text);
      if (rule instanceof RuleError) {
        expect(rule.message).toMatch(/^(it|its|only|a) \w/);
      } else {
        const written = rule.pattern === undefined ? rule.tool : `${rule.tool}(${rule.pattern})`;
        expect(parseRule(written)).toEqual(rule);
      }
    };
    fc.assert(fc.property(ruleText, isStable), runs(1000, 200_000));
  });

  test('that is malformed is reported, allows nothing, and as a denial covers its tool', async () => {
    const site = policySite();
    const malformed = ruleText.filter((text) => read(text) instanceof RuleError);

    await fc.assert(
      fc.asyncProperty(malformed, fc.constantFrom(...CALLS), async (text, call) => {
        const meant = (read(text) as RuleError).tool ?? '';
        const allowing = await site.decide(call, { allow: [text] });
        const denying = await site.verdict(call, { preset: 'bypass', deny: [text] });

        expect(allowing).toMatchObject({
          verdict: await site.verdict(call),
          problems: [expect.stringContaining('is malformed')],
        });
        expect(denying).toBe(call.startsWith(meant) ? 'deny' : 'allow');
      }),
      runs(150, 20_000),
    );
  });

  test('that allows a call, denies it from the other list', async () => {
    const site = policySite();
    const name = fc.constantFrom('a', 'src/a', 'src/é/a.a', 'a/a/a', '.a', '(a)', '[a]', '{a}');
    const glob = fc.string({ unit: fc.constantFrom(...'a*?/.[](){},!+|\\', '**', 'src/') });
    let allowed = 0;

    await fc.assert(
      fc.asyncProperty(glob, name, async (text, file) => {
        const [call, rules] = [`Edit(${file})`, [`Edit(${text})`]];
        if ((await site.verdict(call, { allow: rules })) === 'allow') {
          allowed++;
          expect(await site.verdict(call, { preset: 'bypass', deny: rules })).toBe('deny');
        }
      }),
      { ...runs(600, 100_000), examples: [['\\[a\\]*', '[a]']] },
    );
    expect(allowed).toBeGreaterThan(0);
  });

  test('setting of any shape loosens nothing without a word', () => {
    const key = fc.constantFrom('preset', 'allow', 'deny', 'ask', 'withoutDefaults', 'Deny');
    const plain = buildPolicy({ user: {}, repository: [], remembered: [] });

    fc.assert(
      fc.property(fc.dictionary(key, fc.jsonValue()), (user) => {
        const { rules, preset, problems } = buildPolicy({ user, repository: [], remembered: [] });
        const denials = rules.filter(({ verdict }) => verdict === 'deny');

        expect(['ask', 'strict']).toContain(preset);
        expect(rules).toEqual(expect.arrayContaining(plain.rules));
        if ('Deny' in user || ('deny' in user && !Array.isArray(user.deny))) {
          expect(denials[0].tool).toBe('*');
          expect(problems[0]).toMatch(/^Every call is denied until/);
        }
      }),
      runs(100, 10_000),
    );
  });
});
