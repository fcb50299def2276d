import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { knot, profile } from '../support/rig';
import { RigShell } from './rig-shell';

test('rig check lists a rig, passes with a warning, and writes nothing', async () => {
  const shell = new RigShell({
    ...profile({ tools: 'read, zap', timeout: 60 }),
    ...knot('check', 'menus', []),
    ...knot('print', 'event:check:Changed', []),
  });
  const { code, stdout } = await shell.quipu('rig', 'check');
  expect(code).toBe(0);
  expect(stdout).toContain('rig: 1 loom, 2 knots, 1 profile\nmain-loom\n  check: watches menus');
  expect(stdout).toContain('print: waits for Changed from check');
  expect(stdout).toMatch(/^rig.profiles.plain\.md:3: warning: The tool "zap"/m);

  expect(JSON.parse((await shell.quipu('rig', 'check', '--json')).stdout)).toMatchObject({
    looms: [{ knots: [{ strandFolder: shell.file('menus'), prompt: 'end end_turn' }, {}] }],
    profiles: [{ tools: ['Read'], timeout: 60 }],
    problems: [{ severity: 'warning', line: 3 }],
  });
  expect(readdirSync(shell.home)).toEqual(['settings.json']);
  expect(readdirSync(shell.folder, { recursive: true })).toHaveLength(6);
});

test('rig check fails on an error, such as an agent of no known type', async () => {
  const shell = new RigShell(profile({ agent: 'hal' }));
  expect(await shell.quipu('rig', 'check')).toEqual({
    code: 1,
    stdout: expect.stringContaining('plain.md:3: error: Unknown agent type "hal".'),
    stderr: 'quipu: The rig "rig" has 1 error.\n',
  });
});

test('a rig that is not there, and a run for an agent, are refused without a trace', async () => {
  const shell = new RigShell({});
  const missing = await shell.quipu('rig', 'run', 'dev-rig');
  expect(missing).toMatchObject({ code: 1, stderr: expect.stringContaining('no rig "dev-rig"') });
  shell.variables.QUIPU_AGENT = '1';
  const refused = await shell.untilIdle();
  expect(refused).toMatchObject({ code: 1, stderr: expect.stringContaining('An agent started') });
  expect(readdirSync(shell.home)).toEqual(['settings.json']);
});

test('skills are installed where each agent looks, and one’s own only with --replace', async () => {
  const mine = '.claude/skills/knot-init/SKILL.md';
  const shell = new RigShell({ [mine]: 'Mine' });

  const first = await shell.quipu('rig', 'skills');
  expect(first).toMatchObject({ code: 0, stderr: expect.stringContaining('version of knot-init') });
  expect(readdirSync(shell.file('.agents/skills'))).toHaveLength(8);
  expect(readdirSync(shell.file('.claude/skills'))).toHaveLength(8);
  expect(readFileSync(shell.file(mine), 'utf8')).toBe('Mine');

  expect((await shell.quipu('rig', 'skills', '--replace')).stdout).toContain('1 rig skill in');
  expect(readFileSync(shell.file(mine), 'utf8')).toContain('name: knot-init');

  const home = shell.file('home');
  Object.assign(shell.variables, {
    HOME: home,
    USERPROFILE: home,
    CLAUDE_CONFIG_DIR: shell.file('c'),
  });
  await shell.quipu('rig', 'skills', '--user');
  expect(readdirSync(shell.file('home/.agents/skills'))).toHaveLength(8);
  expect(readdirSync(shell.file('c/skills'))).toHaveLength(8);
});
