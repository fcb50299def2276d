import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { parse } from 'jsonc-parser';
import { expect, it, onTestFinished, vi } from 'vitest';
import { findDesktop, openOnDesktop } from '../../scripts/start/desktop';
import { prepareProfile } from '../../scripts/start/profile';
import { VSIX } from '../../scripts/support/paths';
import { writeProgram } from '../process/processes';
import { tempFolder } from '../support/sandbox';

it("keeps the user's settings and their copy of the sample between runs", async () => {
  const folder = tempFolder();
  const settings = path.join(folder, 'data', 'User', 'settings.json');
  const { workspace } = await prepareProfile(folder);
  expect(parse(readFileSync(settings, 'utf8'))).toMatchObject({ 'quipu.defaultAgentType': 'demo' });
  writeFileSync(settings, '{\n  // mine\n  "quipu.defaultAgentType": "codex",\n}');
  writeFileSync(path.join(workspace, 'bill.js'), 'edited');

  await prepareProfile(folder);

  expect(readFileSync(path.join(workspace, 'bill.js'), 'utf8')).toBe('edited');
  expect(readFileSync(settings, 'utf8')).toContain('// mine');
  expect(parse(readFileSync(settings, 'utf8'))).toMatchObject({
    'quipu.defaultAgentType': 'codex',
    'quipu.openOnStartup': true,
  });
});

it('gives a desktop editor the profile, and passes over the remote control of another', async () => {
  const folder = tempFolder();
  writeProgram(`${folder}/remote-cli/code`);
  const program = writeProgram(
    `${folder}/bin/code-insiders`,
    'echo "$QUIPU_HOME$VSCODE_IPC_HOOK_CLI" "$@" >> "$0.log"',
  );
  vi.stubEnv('PATH', `${folder}/remote-cli:${folder}/bin`);
  vi.stubEnv('DISPLAY', ':99');
  vi.stubEnv('VSCODE_IPC_HOOK_CLI', `${folder}/outer.sock`);
  onTestFinished(() => void vi.unstubAllEnvs());

  expect(await findDesktop()).toBe(program);
  await openOnDesktop(program, await prepareProfile(folder));

  const calls = readFileSync(`${program}.log`, 'utf8').replaceAll(' --no-sandbox', '');
  const profile = `${folder}/home --user-data-dir ${folder}/data --extensions-dir ${folder}/extensions`;
  expect(calls).toBe(
    `${profile} --install-extension ${VSIX} --force\n${profile} ${folder}/sample\n`,
  );
});
