import { mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { parseProfile } from '../../../src/knot/format/profile';
import { readRig } from '../../../src/knot/format/read-rig';
import { SettingsFile } from '../../../src/room/settings-file';
import { BYPASS, shellSite } from '../../policy/shell/support';
import { policySite } from '../../policy/support';
import { tempFolder } from '../../support/sandbox';

const numbered = (count: number, text: (index: number) => string) =>
  Array.from({ length: count }, (_, index) => text(index));

describe('a path pattern', () => {
  test.each([
    ['*a'.repeat(6), 'has more than 5 stars in one name'],
    ['{b,*a}'.repeat(6), 'has more than 5 stars in one name'],
    ['*a*/'.repeat(6), 'has more than 10 stars'],
    ['{a,b}'.repeat(17), 'has more than 16 groups of choices'],
    ['(a+)+b', 'repeats a group with + or *'],
    ['*(*a)b', 'repeats a group with + or *'],
  ])('like %s is malformed', async (pattern, fault) => {
    const decision = await policySite().decide('Read(a)', {}, { deny: [`Read(${pattern})`] });

    expect(decision).toMatchObject({ verdict: 'deny', problems: [expect.stringContaining(fault)] });
  });

  test.each([
    ['**/{*.js,*.jsx,*.ts,*.tsx,*.mjs,*.cjs,*.mts,*.cts}', 'src/a.cts'],
    ['**/*secret*/**/*.*.{json,y{a,}ml}', 'a/my-secrets/b/c.prod.yml'],
    ['app/(shop)/(sale)/[id]/**', 'app/(shop)/(sale)/[id]/page.tsx'],
    ['c++/**/*.[ch]pp', 'c++/a/b.hpp'],
  ])('like %s is within the limits', async (pattern, file) => {
    const decision = await policySite().decide(`Edit(${file})`, { allow: [`Edit(${pattern})`] });

    expect(decision).toMatchObject({ verdict: 'allow', problems: [] });
  });

  test('is not proposed for a file whose name would make it malformed', async () => {
    expect(await policySite().decide('Edit((a)+b)')).toMatchObject({ proposals: [] });
  });
});

test('a list of more than 5,000 rules denies every call, and a long rule is not quoted whole', async () => {
  const site = policySite();
  const allow = numbered(5001, (index) => `Bash(tool${index})`);

  expect(await site.verdict('Bash(tool1)', { allow: allow.slice(1) })).toBe('allow');
  expect(await site.decide('Bash(tool1)', { allow })).toMatchObject({
    verdict: 'deny',
    problems: [expect.stringMatching(/permissions\.allow .* more than 5000 entries\.$/)],
  });
  const { problems } = await site.decide('Read(a)', { allow: ['a'.repeat(100_000)] });
  expect(problems).toEqual([expect.stringMatching(/^.{0,250} longer than 2000 characters/)]);
});

describe('a command line', () => {
  const stars = '*?'.repeat(12);
  const loops = (depth: number, body: string) =>
    `${'for a in 1 2 3; do '.repeat(depth)}${body}${'; done'.repeat(depth)}`;

  test.each([
    ['of a million characters', `echo ${'a'.repeat(1_000_000)}`, 'deny', 'limit of 1,000,000'],
    ['with many stars for ripgrep', `rg a -g '${stars}'`, 'deny', 'more than 5 stars'],
    ['with many stars for grep', `grep -r a --include='${stars}'`, 'deny', 'more than 5 stars'],
    ['that is a broken pipeline of 40,000 parts', 'a | '.repeat(40_000), 'deny', '20,000 words'],
    ['of 200 loops in each other', loops(200, 'ls'), 'deny', '400 levels'],
    ['of 20 loops in each other', loops(20, 'ls'), 'deny', '3,000 commands'],
    ['that doubles a variable', `a=xx; ${'a=$a$a; '.repeat(40)}cat $a`, 'ask', 'not understood'],
  ])('%s is not allowed, and the next is read afresh', async (_, line, verdict, rule) => {
    const site = shellSite();

    expect(await site.judge(line, BYPASS)).toMatchObject({
      verdict,
      rule: expect.stringContaining(rule),
    });
    expect(await site.judge('ls src')).toMatchObject({ verdict: 'allow' });
  });

  test('may write a long file, and have a thousand commands', async () => {
    const site = shellSite();
    const document = `cat > a.md <<END\n${'| one | $USER | two words |\n'.repeat(5000)}END`;
    const script = numbered(1000, (index) => `mkdir -p "out/${index}" logs`).join('\n');

    expect(await site.otherThan('allow', [document, script, loops(3, 'ls')], BYPASS)).toEqual([]);
  });
});

describe('a rig’s file', () => {
  const profile = (keys: string) => `---\nname: chef\n${keys}\n---\nCook.`;
  const messagesOf = (keys: string, models?: string) =>
    parseProfile('chef.md', profile(keys), models).problems.map(({ message }) => message);

  test('may have 64,000 characters of YAML', () => {
    const tools = (count: number) =>
      numbered(count, (index) => `- Bash(npm run script-${index} *)`);

    expect(messagesOf(['tools:', ...tools(2000)].join('\n'))).toEqual([]);
    expect(messagesOf(['tools:', ...tools(2500)].join('\n'))).toEqual([
      'The frontmatter is longer than 64,000 characters.',
    ]);
    expect(messagesOf('model-ref: a', '#'.repeat(64_001))).toEqual([
      'models.yml is longer than 64,000 characters.',
    ]);
  });

  test('that is nested without end says so', () => {
    const nested = '['.repeat(20_000) + ']'.repeat(20_000);
    const message = expect.stringContaining('it is nested too deeply');

    expect(messagesOf(`tools: ${nested}`)).toEqual([message]);
    expect(messagesOf('model-ref: a', `models: ${nested}`)).toEqual([message]);
  });

  test('of more than 1 MB is left out, and stops no other', () => {
    const root = tempFolder();
    const folder = path.join(root, 'rig');
    mkdirSync(path.join(folder, 'profiles'), { recursive: true });
    writeFileSync(path.join(folder, 'profiles', 'big.md'), profile('').padEnd(2 ** 20 + 1, 'a'));
    writeFileSync(path.join(folder, 'profiles', 'fit.md'), profile('').padEnd(2 ** 20, 'a'));

    expect(readRig({ root, folder, userHome: root })).toMatchObject({
      profiles: [{ ref: 'fit' }],
      problems: [{ message: 'The file cannot be read: big.md is larger than 1 MB.' }],
    });
  });
});

test('settings may be 100 deep and 5 MB large', () => {
  const file = path.join(tempFolder(), 'settings.json');
  const read = (text: string) => {
    writeFileSync(file, text);
    return SettingsFile.read(file, { mayBeAbsent: false });
  };
  const nested = (depth: number) => `${'{"a":'.repeat(depth)}1${'}'.repeat(depth)}`;

  expect(read(nested(100)).get('a')).toBeDefined();
  expect(() => read(nested(50_000))).toThrow(`${file}:1:501: This is nested more than 100 deep.`);
  expect(() => read(' '.repeat(5 * 2 ** 20 + 1))).toThrow(`${file}: it is larger than 5 MB.`);
});
