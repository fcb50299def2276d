import fc from 'fast-check';
import { expect, it } from 'vitest';
import { quote } from '../../../src/policy/shell/command';
import { BYPASS, lines, shellSite } from './support';

const RUNS = { seed: 20_260_101, numRuns: 300 };
const STRICTNESS = { allow: 0, ask: 1, deny: 2 };

const part = fc.constantFrom(
  ...lines`
    ls -la
    git diff
    rg foo src
    npm test
    npm run build
    make 'a b' "c'd" '*'
    A=1 node a.js
    PATH=.
    ./run.sh -ab
    echo a > out.txt
    cat ../notes.txt
    cat .env
    grep -r a .
    rm -rf build
    rm -rf .git
    sudo id
    git push --force
    $PROGRAM
    ls | xargs cat
  `,
);
const operator = fc.constantFrom(' && ', ' || ', '; ', ' | ', ' & ', '\n');
const line = fc
  .tuple(part, fc.array(fc.tuple(operator, part), { maxLength: 3 }))
  .map(([first, others]) => first + others.flat().join(''));
const settings = fc.record({
  preset: fc.constantFrom('strict', 'ask', 'edits', 'bypass'),
  allow: fc.subarray(['Bash(npm test*)', 'Bash(git *)', 'Bash(rm *)', 'Bash', 'Edit']),
  ask: fc.subarray(['Bash(npm run *)', 'Bash(ls *)']),
  deny: fc.subarray(['Bash(git push --force*)', 'Bash(make *)']),
});
const wrapper = fc.constantFrom<(inner: string) => string>(
  (inner) => `( ${inner} )`,
  (inner) => `{ ${inner}; }`,
  (inner) => `echo "$( ${inner} )"`,
  (inner) => `if true; then ${inner}; fi`,
  (inner) => `eval ${quote(inner)}`,
  (inner) => `bash -lc ${quote(inner)}`,
  (inner) => `env CI=1 timeout 5 sh -c ${quote(inner)}`,
  (inner) => `ls | xargs sh -c ${quote(inner)}`,
);

function measure() {
  const site = shellSite();
  return async (command: string, user: unknown) =>
    STRICTNESS[(await site.judge(command, user)).verdict];
}

it('never loosens a verdict when a part is added', async () => {
  const strictness = measure();

  await fc.assert(
    fc.asyncProperty(line, operator, part, settings, async (some, between, added, user) => {
      const least = Math.max(await strictness(some, user), await strictness(added, user));

      expect(await strictness(some + between + added, user)).toBeGreaterThanOrEqual(least);
      expect(await strictness(added + between + some, user)).toBeGreaterThanOrEqual(least);
    }),
    RUNS,
  );
});

it('never loosens a verdict when a line is wrapped', async () => {
  const strictness = measure();

  await fc.assert(
    fc.asyncProperty(
      line,
      fc.array(wrapper, { maxLength: 3 }),
      settings,
      async (some, wrappers, user) => {
        const wrapped = wrappers.reduce((inner, wrap) => wrap(inner), some);

        expect(await strictness(wrapped, user)).toBeGreaterThanOrEqual(
          await strictness(some, user),
        );
      },
    ),
    RUNS,
  );
});

it('keeps a denial whatever the quoting, the order of flags and the path', async () => {
  const site = shellSite();
  const user = { ...BYPASS, deny: ['Bash(rm -rf *)'] };
  const quoting = fc.constantFrom<(letter: string) => string>(
    (letter) => letter,
    (letter) => `'${letter}'`,
    (letter) => `"${letter}"`,
    (letter) => `\\${letter}`,
    (letter) => `$'\\x${letter.charCodeAt(0).toString(16)}'`,
  );
  const words = fc
    .tuple(
      fc.constantFrom('', '/bin/', './', '../tools/'),
      fc
        .constantFrom(['-rf'], ['-fr'], ['-r', '-f'], ['-vR', '--force'])
        .chain((flags) =>
          fc.shuffledSubarray([...flags, 'build'], { minLength: flags.length + 1 }),
        ),
    )
    .map(([folder, args]) => [`${folder}rm`, ...args]);

  await fc.assert(
    fc.asyncProperty(words, fc.infiniteStream(quoting), async (plain, quotings) => {
      const quoted = plain.map((word) => word.replace(/./g, (each) => quotings.next().value(each)));

      expect((await site.judge(quoted.join(' '), user)).verdict).toBe('deny');
    }),
    RUNS,
  );
});

it('allows a line once the rules that it proposes are added', async () => {
  const site = shellSite();
  const withText = fc
    .array(fc.string(), { maxLength: 3 })
    .map((args) => `tool ${args.map(quote).join(' ')}`);
  let proposed = 0;

  await fc.assert(
    fc.asyncProperty(fc.oneof(line, withText), async (some) => {
      const { proposals } = await site.judge(some);
      if (proposals.length > 0) {
        proposed++;
        expect((await site.judge(some, { allow: proposals })).verdict).toBe('allow');
      }
    }),
    RUNS,
  );
  expect(proposed).toBeGreaterThan(100);
});

it('gives a verdict on any text, and keeps the denial in front of it', async () => {
  const site = shellSite();
  const token = fc.constantFrom(
    ...'\'"`\\$(){}[]<>|&;#*~!= \n\t\ra',
    '<<',
    '$(',
    'cat ',
    'find ',
    'git ',
    'env ',
  );

  await fc.assert(
    fc.asyncProperty(fc.string({ unit: token, maxLength: 20 }), async (noise) => {
      expect((await site.judge(`sudo id\n${noise}`, BYPASS)).verdict).toBe('deny');
    }),
    { ...RUNS, numRuns: 1500 },
  );
});
