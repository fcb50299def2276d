import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { version } from '../../package.json';
import { Shell } from './shell';

test('--help and --version answer on stdout', async () => {
  const shell = new Shell();
  expect(await shell.quipu('--version')).toEqual({ code: 0, stdout: `${version}\n`, stderr: '' });
  const overall = await shell.quipu('--help');
  expect(overall).toMatchObject({ code: 0, stderr: '' });
  for (const name of [
    'ask',
    'serve',
    'team',
    'offers',
    'rig',
    'notes',
    'watches',
    'policy',
    'timeline',
    'why',
    'verify',
    'export',
    'import',
    'ledger',
    'rooms',
    'erase',
  ]) {
    expect(overall.stdout).toContain(`\n  ${name} `);
    const help = await shell.quipu(name, '-h');
    expect(help).toMatchObject({ code: 0, stdout: expect.stringMatching(`^Usage: quipu ${name}`) });
  }
});

test.each([
  [[], 'No command was given'],
  [['toString'], 'Unknown command "toString"'],
  [['--colour'], 'Unknown option --colour'],
  [['verify', '--json'], 'Unknown option --json'],
  [['timeline', 'today'], 'Unexpected argument "today"'],
  [['ask'], 'A prompt is needed'],
  [['ask', ' '], 'A prompt is needed'],
  [['ask', '--agent', '--yes', 'hi'], '--agent needs a value'],
  [['ask', '--yes=no', 'hi'], '--yes takes no value'],
  [['ask', '--agent', 'hal', 'hi'], 'Unknown agent type "hal". Choose from claude'],
  [['import'], 'A file is needed'],
  [['export', 'backup.jsonl'], 'Unexpected argument "backup.jsonl"'],
  [['policy'], 'No action was given'],
  [['policy', 'test'], 'Unknown action "test"'],
  [['policy', 'check'], 'A call is needed'],
  [['policy', 'check', 'npm test'], '"npm test" is not a call'],
  [['policy', 'check', 'Bash(npm', 'test)'], 'Unexpected argument "test)"'],
  [['policy', 'revoke'], 'An ID is needed'],
  [['rig'], 'No action was given'],
  [['rig', 'run', '--json'], '--json is no option of "rig run"'],
  [['notes', 'invalidate', '1a2b'], 'A reason is needed'],
  [['watches', 'add', 'ci', 'make', '--every', 'often'], '--every is wrong'],
  [['watches', 'add', 'ci', 'make', '--on', 'match'], 'needs a pattern'],
  [['team', 'invite'], 'Unknown action "invite"'],
  [['team', 'admit'], '"team admit" needs a fingerprint'],
  [['team', 'admit', 'ab', '--role', 'boss'], '--role is one of'],
  [['team', 'leave', '--json'], '--json is no option of "team leave"'],
  [['why'], 'A hash is needed'],
  [['why', 'xyz'], '"xyz" is not a hash'],
])('%j exits with 2, and leaves no trace', async (args, complaint) => {
  const shell = new Shell();
  const outcome = await shell.quipu(...args);
  expect(outcome).toEqual({ code: 2, stdout: '', stderr: expect.stringContaining(complaint) });
  expect(readdirSync(shell.home)).toEqual(['settings.json']);
});
