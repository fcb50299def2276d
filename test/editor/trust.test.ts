import { existsSync } from 'node:fs';
import { expect, test } from 'vitest';
import { useEditor } from '../support/editor/editor';
import { agentPids, scriptedServer } from '../support/scripted-agent';

const editor = useEditor(() => ({
  asksForTrust: true,
  settings: {
    'quipu.openOnStartup': true,
    'quipu.defaultAgentType': 'scripted',
    'quipu.agentServers': { scripted: scriptedServer(state) },
  },
}));
const state = editor.folder('agent');

test('nothing starts until the workspace is trusted', async () => {
  const window = await editor.open(editor.folder('stranger', { 'README.md': 'Trust me.' }));
  await window.command('Workspaces: Manage Workspace Trust');
  const trust = window.page.getByRole('button', { name: /^Trust/ }).first();
  await trust.waitFor();

  expect(await window.page.getByRole('tab', { name: 'Quipu' }).count()).toBe(0);
  expect(existsSync(editor.quipuHome)).toBe(false);
  expect(agentPids(state)).toEqual([]);

  await trust.click();
  await expect.poll(() => agentPids(state)).toHaveLength(1);
});
