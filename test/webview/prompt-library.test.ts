import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import {
  findPrompt,
  idFor,
  notAList,
  parseLibrary,
  withChange,
} from '../../src/room/prompts/setting';
import {
  calendarDate,
  expand,
  unknownVariablesIn,
  VARIABLES,
  type Readers,
} from '../../src/room/prompts/variables';
import { currentBranch } from '../../src/room/branch';
import { matching } from '../../src/webview/composer/matching';

const readers = Object.fromEntries(
  Object.keys(VARIABLES).map((name) => [name, () => `<${name}>`]),
) as Readers;

describe('variables', () => {
  test.each([
    ['{{folder}}/{{folder.name}} {{folder}}', '<folder>/<folder.name> <folder>'],
    ['{{  date }}', '<date>'],
    ['{{Date}} {{ nope }} {{constructor}} {{}}', '{{Date}} {{ nope }} {{constructor}} {{}}'],
    ['\\{{date}} {{date}} \\n', '{{date}} <date> \\n'],
    ['{{{date}}} {{date} {date}}', '{<date>} {{date} {date}}'],
  ])('%s', async (text, expanded) => {
    expect(await expand(text, readers)).toBe(expanded);
  });

  test('a value is not expanded again', async () => {
    const clipboard = () => "{{date}} \\{{date}} $& $'";
    expect(await expand('{{clipboard}} {{date}}', { ...readers, clipboard })).toBe(
      `${clipboard()} <date>`,
    );
  });

  test('the clipboard is read once, before a slow variable has answered', async () => {
    let copied = 'first';
    const expanding = expand('{{branch}} {{clipboard}} {{clipboard}}', {
      ...readers,
      branch: () => Promise.resolve('main'),
      clipboard: () => copied,
    });
    copied = 'second';
    expect(await expanding).toBe('main first first');
  });

  test('the clipboard is not read for a prompt that does not use it', async () => {
    const guarded = { ...readers, clipboard: () => expect.unreachable() };
    expect(await expand('\\{{clipboard}}', guarded)).toBe('{{clipboard}}');
  });

  test('unknown names are found, unless escaped', () => {
    expect(unknownVariablesIn('{{date}} {{ dat }} \\{{x}}')).toEqual([
      { name: 'dat', start: 9, end: 18 },
    ]);
  });

  test('the date is the local one', () => {
    expect(calendarDate(new Date(2027, 0, 5, 23, 59))).toBe('2027-01-05');
  });

  test('the branch is empty, then a name, then a short hash', async () => {
    const folder = mkdtempSync(path.join(os.tmpdir(), 'quipu-branch-'));
    onTestFinished(() => rmSync(folder, { recursive: true }));
    const env = { PATH: process.env.PATH, HOME: folder };
    const git = (...args: string[]): string =>
      execFileSync('git', args, { cwd: folder, env, encoding: 'utf8' }).trim();

    expect(await currentBranch(folder, env)).toBe('');
    git('init', '-q', '-b', 'fix/login');
    expect(await currentBranch(folder, env)).toBe('fix/login');
    git(
      '-c',
      'user.name=A',
      '-c',
      'user.email=a@example.com',
      'commit',
      '--allow-empty',
      '-m',
      'A',
    );
    git('checkout', '-q', '--detach');
    expect(await currentBranch(folder, env)).toBe(git('rev-parse', '--short', 'HEAD'));
  });
});

describe('the setting', () => {
  const review = { id: 'r', name: 'Review', text: 'Look at the tests.' };
  const tests = { name: 'Write tests', text: 'Cover the change.' };
  const entries = [
    'loose',
    { ...review, note: 'mine' },
    { name: ' ', text: 'x' },
    { name: 'Lines', text: ['a', 'b'] },
    { ...review, name: 'Copy' },
    tests,
    null,
  ];

  test('each malformed entry is reported, and the others are kept', () => {
    expect(parseLibrary(entries)).toEqual({
      prompts: [review, tests],
      problems: [
        'Entry 1 of quipu.prompts must be an object with a "name" and a "text".',
        'Entry 3 of quipu.prompts has a blank "name".',
        'Entry 4 of quipu.prompts needs a "text" that is a string.',
        'Entry 5 of quipu.prompts has the "id" of an earlier one.',
        'Entry 7 of quipu.prompts must be an object with a "name" and a "text".',
      ],
    });
    expect(parseLibrary({ Review: 'Look.' }).problems).toEqual([notAList('quipu.prompts')]);
    expect(parseLibrary(undefined)).toEqual({ prompts: [], problems: [] });
  });

  test('a change touches one entry', () => {
    expect(withChange(entries, review, { name: 'Audit' })).toEqual(
      entries.with(1, { ...review, name: 'Audit', note: 'mine' }),
    );
    expect(withChange(entries, tests, undefined)).toEqual(entries.toSpliced(5, 1));
    expect(() => withChange(entries, { ...tests, text: 'Old' }, {})).toThrow('changed or removed');
  });

  test('a prompt that agents know by its name is still found after it is renamed', () => {
    const namesake = { ...tests, text: 'Another' };
    const prompts = [review, tests, namesake];

    const renamed = { ...tests, id: idFor(prompts, tests), name: 'Checks' };

    expect(findPrompt([review, renamed, namesake], tests.name)).toBe(renamed);
    expect(idFor(prompts, namesake)).not.toBe(tests.name);
    expect(idFor(prompts, review)).toBe(review.id);
  });

  test('a match in the name comes before one in the text', () => {
    const found = (query: string) => matching(query, [review, tests], (prompt) => prompt);
    expect(found('TESTS')).toEqual([tests, review]);
    expect(found('write change')).toEqual([tests]);
    expect(found('')).toEqual([review, tests]);
  });
});
