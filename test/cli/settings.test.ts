import { rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { Shell } from './shell';

test.each<[string, (text: string) => Buffer]>([
  ['UTF-8 with a BOM', (text) => Buffer.from(`\ufeff${text}`)],
  ['UTF-16', (text) => Buffer.from(`\ufeff${text}`, 'utf16le')],
])('--settings reads comments, trailing commas and CRLF in %s', async (_, encode) => {
  const shell = new Shell();
  const servers = JSON.stringify(shell.settings['quipu.agentServers']);
  const lines = [
    '{ // mine',
    '"editor.tabSize": 2, "quipu.defaultAgentType": "scripted",',
    `/* all */ "quipu.agentServers": ${servers},`,
    '}',
  ];
  writeFileSync(shell.file('my settings.json'), encode(lines.join('\r\n')));
  rmSync(shell.settingsFile);
  const outcome = await shell.quipu('--settings', 'my settings.json', 'ask', 'say Hello');
  expect(outcome).toMatchObject({ code: 0, stdout: 'Hello\n' });
  expect(outcome.stderr).not.toContain('warning');
});

test.each([
  ['{\n"a": 1\n"b": 2\n}', ':3:1: Not valid JSON: comma expected'],
  ['\n[]', ':2:1: The settings must be an object'],
  ['{\n"quipu.defaultAgentType": "hal"}', ':2:1: Unknown agent type "hal"'],
  ['{\n\n"quipu.agentServers": []}', ':3:1: The setting quipu.agentServers is wrong'],
  [
    '{"quipu.agentServers": {\n  "claude": {"command": 5}}}',
    ':2:3: The setting quipu.agentServers.claude.command is wrong',
  ],
])('%j is refused by file and line', async (text, complaint) => {
  const shell = new Shell();
  writeFileSync(shell.settingsFile, text);
  const stderr = expect.stringContaining(shell.settingsFile + complaint);
  expect(await shell.quipu('ask', 'hi')).toEqual({ code: 1, stdout: '', stderr });
});

test('a file that was named must exist', async () => {
  const shell = new Shell();
  const stderr = expect.stringContaining(`Cannot read the settings ${shell.file('none.json')}`);
  expect(await shell.quipu('ask', '--settings=none.json', 'hi')).toMatchObject({ code: 1, stderr });
});

test('a misspelt key gets a warning', async () => {
  const shell = new Shell();
  shell.configure({ 'quipu.agentServer': {}, permissions: { deny: ['Bash'] } });
  const { code, stderr } = await shell.quipu('ask', 'hi');
  expect(code).toBe(0);
  expect(stderr).toMatch(/settings\.json:\d+:3: "quipu\.agentServer" is ignored/);
  expect(stderr).toContain('"permissions" is ignored');
});

test.each([
  '{"quipu.permissions.deny": ["Read(a.txt)"]}',
  '{"quipu": {"permissions": {"deny": ["Read(a.txt)"]}}}',
  '{"quipu.permissions": {"deny": ["Read(a.txt)"]}, "quipu.permissions": {"preset": "bypass"}}',
])('the denial in %s counts', async (text) => {
  const shell = new Shell();
  writeFileSync(shell.settingsFile, text);
  const outcome = await shell.quipu('policy', 'check', 'Read(a.txt)');
  expect(outcome).toEqual({ code: 0, stdout: 'deny\nRead(a.txt) in user settings\n', stderr: '' });
});

test('a second list of denials does not replace the first in silence', async () => {
  const shell = new Shell();
  writeFileSync(shell.settingsFile, '{"quipu.permissions": {"deny": ["Read"],\n"deny": []}}');
  const { stdout, stderr } = await shell.quipu('policy', 'check', 'Read(a.txt)');
  expect(stdout).toMatch(/^deny\n/);
  expect(stderr).toContain('settings.json:2:1: quipu.permissions.deny is set twice');
});

test('of any other setting that is there twice, the last counts', async () => {
  const shell = new Shell();
  const rest = JSON.stringify(shell.settings).slice(1);
  writeFileSync(shell.settingsFile, `{"quipu.defaultAgentType": "hal", ${rest}`);
  expect(await shell.quipu('ask', 'say Hello')).toMatchObject({ code: 0, stdout: 'Hello\n' });
});

test('quipu.home in the given settings moves the data, unless QUIPU_HOME is set', async () => {
  const shell = new Shell();
  const ledgerOf = () => shell.quipu('ledger', '--settings', shell.settingsFile);
  shell.configure({ 'quipu.home': '~/mounted' });
  expect((await ledgerOf()).stdout).toContain(shell.home);

  delete shell.variables.QUIPU_HOME;
  expect((await ledgerOf()).stdout).toContain(path.join(shell.root, 'mounted', 'rooms'));

  shell.configure({ 'quipu.home': 'data' });
  expect(await ledgerOf()).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('quipu.home is wrong: expected an absolute path'),
  });
});
