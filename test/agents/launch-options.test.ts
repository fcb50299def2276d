import { describe, expect, it } from 'vitest';
import { BUILT_IN_TYPES } from '../../src/agents/catalog';
import { checkLaunchOptions, flagsOf, launchOptionsHint } from '../../src/agents/launch-options';
import { argumentsOf } from '../../src/agents/options/flag';
import { wordsOf } from '../../src/agents/options/words';

describe('splitting', () => {
  it.each([
    ['', []],
    [`  --a "b c"\n'd "e"' f\\ g `, ['--a', 'b c', 'd "e"', 'f g']],
    [`*.ts '$HOME' 'a#b' 5$ ''`, ['*.ts', '$HOME', 'a#b', '5$', '']],
    [`"it's" \\"`, ["it's", '"']],
  ])('splits %j as a shell does', (line, words) => {
    expect(wordsOf(line, 'linux')).toEqual(words);
  });

  it('keeps the backslashes of Windows paths', () => {
    const line = String.raw`C:\new\table "C:\My Files\" \\host\share "\\host\a b"`;
    expect(wordsOf(line, 'win32')).toEqual([
      'C:\\new\\table',
      'C:\\My Files\\',
      '\\\\host\\share',
      '\\\\host\\a b',
    ]);
  });

  it.each([
    ['--model "opus', 'a " that is never closed'],
    ["--name it's", "a ' that is never closed"],
    ['--a; touch b', '";" cannot work'],
    ['--a | b', '"|" cannot work'],
    ['--dir $HOME/x', '"$HOME" cannot work'],
    ['--name a#b', '"#" cannot work'],
    ['--name a\0b', 'control character'],
  ])('rejects %j', (line, cause) => {
    expect(() => wordsOf(line, 'linux')).toThrow(cause);
    expect(() => wordsOf(line, 'win32')).toThrow(cause);
  });
});

describe('a built-in type', () => {
  it('takes short names, both ways of giving a value, and repeats', () => {
    const flags = flagsOf('gemini', '-m flash -e one --extensions="t w=o"');
    expect(argumentsOf(flags)).toEqual(['--model=flash', '--extensions=one', '--extensions=t w=o']);
  });

  it.each(Object.keys(BUILT_IN_TYPES))('%s names an unknown option, and its own', (type) => {
    expect(launchOptionsHint(type)).toMatch(/^Supported: --model .*\.$/);
    expect(() => checkLaunchOptions(type, '--colour red')).toThrow(
      `"--colour" for ${BUILT_IN_TYPES[type].title}. ${launchOptionsHint(type)}`,
    );
  });

  it.each([
    ['claude', '--model', '"--model" needs a value'],
    ['claude', '--model=', '"--model" needs a value'],
    ['claude', '--model --bare', '"--model" needs a value'],
    ['claude', '--model a -m b', '"--model" is given twice'],
    ['claude', '--model big one', '"one" is not an option'],
    ['claude', '--effort huge', 'Choose from low, medium'],
    ['claude', '--max-budget-usd lots', 'a number above 0, not "lots"'],
    ['opencode', '--pure=no', 'takes no value'],
    ['codex', '-c notify=[]', 'cannot set "notify" in Quipu. It can set model,'],
    ['codex', '-c model', 'model=VALUE'],
  ])('%s explains what is wrong with %s', (type, text, cause) => {
    expect(() => checkLaunchOptions(type, text)).toThrow(cause);
  });
});

it('passes on the words of a custom type', () => {
  const flags = flagsOf('mine', 'serve --profile "day job" -v --notes hooks.md');
  expect(argumentsOf(flags)).toEqual([
    'serve',
    '--profile',
    'day job',
    '-v',
    '--notes',
    'hooks.md',
  ]);
});

it.each([
  ['claude', '--dangerously-skip-permissions'],
  ['claude', '--permission-mode acceptEdits'],
  ['claude', '--allowedTools Bash'],
  ['claude', '--settings mine.json'],
  ['claude', '--bare'],
  ['codex', '-c approval_policy=never'],
  ['codex', '--config=sandbox_mode=danger-full-access'],
  ['codex', '-c features.hooks=false'],
  ['codex', '--disable hooks'],
  ['codex', '--enable unified_exec_tty'],
  ['codex', '-p loose'],
  ['codex', '--full-auto'],
  ['opencode', '--agent build'],
  ['gemini', '-y'],
  ['gemini', '--approval-mode=yolo'],
  ['gemini', '--skip-trust'],
  ['gemini', '--admin-policy mine.toml'],
  ['copilot', '--allow-all-tools'],
  ['copilot', '--mode autopilot'],
  ['mine', '--yolo'],
  ['mine', '--trust-all-tools'],
  ['mine', '--mode bypass'],
  ['mine', '-c approval_policy=never'],
])('%s refuses %s, with the reason', (type, text) => {
  expect(() => checkLaunchOptions(type, text)).toThrow(/^The launch option "-.+" is refused: \w/);
});
