import { cpSync, existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { afterEach, expect, test } from 'vitest';
import { roomStorage } from '../../src/room/home';
import { isAlive } from '../support/alive';
import { useEditor } from '../support/editor/editor';
import { ROOT } from '../support/sandbox';
import { agentPids, scriptedServer } from '../support/scripted-agent';

const editor = useEditor(() => ({
  settings: {
    'quipu.defaultAgentType': 'scripted',
    'quipu.agentServers': { scripted: scriptedServer(state) },
  },
}));
const state = editor.folder('agent');

afterEach(async ({ task }) => {
  if (task.result?.state !== 'fail') {
    await editor.latestWindow?.close();
  }
});

test('with no folder, the panel says what to do', async () => {
  const window = await editor.open();
  await window.command('Quipu: New Conversation');
  await window.panel.button('Open Folder').waitFor();
  expect(await window.panel.text()).toContain('Open a folder to begin');
  expect(await window.reviewLooks('no folder')).toEqual([]);

  await window.panel.button('Open Folder').click();
  await window.page.locator('.quick-input-title', { hasText: 'Open Folder' }).waitFor();
});

test('each folder of a workspace has a room of its own', async () => {
  // A repository must not be able to choose what runs.
  const hijack = { 'quipu.agentServers': { scripted: { command: 'touch', args: ['hijacked'] } } };
  const web = editor.folder('web', { 'page.txt': '' });
  const denying = (rule: string) => ({ ...hijack, 'quipu.permissions': { deny: [rule] } });
  const api = editor.folder('api', { '.vscode/settings.json': JSON.stringify(denying('Edit(a)')) });
  const file = path.join(editor.root, 'both.code-workspace');
  const setFolders = (...paths: string[]): void => {
    const folders = paths.map((each) => ({ path: each }));
    writeFileSync(file, JSON.stringify({ folders, settings: denying('Edit(b)') }));
  };
  setFolders(web, api);
  const window = await editor.open(file);
  const { panel } = window;
  // So tall that the agent list shows the rows of both folders.
  await window.page.setViewportSize({ width: 1280, height: 1400 });

  await window.command('Quipu: New Conversation');
  await window.pick('api');
  await panel.button('Decline').click();
  await panel.send('run touch here.txt', 'write a x', 'write b x', 'say In api.');
  await window.answer('scripted in api needs approval', 'Allow');
  await panel.reply('In api.');
  expect(existsSync(path.join(api, 'here.txt'))).toBe(true);
  // The folder's list of denials adds to the workspace's, where VS Code would replace it.
  expect(await panel.tools.filter({ hasText: 'Denied by a rule' }).count()).toBe(2);
  expect(existsSync(path.join(api, 'hijacked'))).toBe(false);
  expect(existsSync(roomStorage(editor.quipuHome, web))).toBe(false);

  await window.openFile('page.txt');
  await window.newConversation();
  await panel.button('Decline').click();
  await panel.send('write here.txt web', 'say In web.');
  await panel.button('Allow').click();
  await panel.reply('In web.');
  expect(readFileSync(path.join(web, 'here.txt'), 'utf8')).toBe('web\n');
  await window.screenshot('multi-root');

  setFolders(web);
  await expect.poll(() => agentPids(state).map(isAlive)).toEqual([false, true]);
  await window.treeRows('run touch here.txt').waitFor({ state: 'hidden' });
  setFolders(web, api);
  await expect.poll(() => window.treeRows().count()).toBe(8);
  await window.clickInTree(window.treeRows('run touch here.txt'));
  await panel.reply('In api.');
});

test('a damaged store is named and kept, and Retry opens it once it is out of the way', async () => {
  const folder = editor.folder('damaged');
  const database = path.join(roomStorage(editor.quipuHome, folder), 'ledger', 'ledger.sqlite');
  mkdirSync(path.dirname(database), { recursive: true });
  writeFileSync(database, 'not a database');
  const window = await editor.open(folder);
  await window.showQuipu();
  expect(await window.panel.frame.getByRole('alert').innerText()).toContain('ledger.sqlite');
  expect(readFileSync(database, 'utf8')).toBe('not a database');
  expect(await window.reviewLooks('room damaged')).toEqual([]);

  rmSync(database);
  await window.panel.button('Retry').click();
  await window.panel.button('New Conversation').waitFor();
});

test('quipu.openOnStartup has the demo ready, and finds it again after a reload', async () => {
  const settings = {
    'quipu.openOnStartup': true,
    'quipu.defaultAgentType': 'demo',
    'editor.minimap.enabled': false,
    'editor.wordWrap': 'on',
    'workbench.statusBar.visible': false,
  };
  const folder = editor.folder('sample', { '.vscode/settings.json': JSON.stringify(settings) });
  cpSync(path.join(ROOT, 'examples/sample'), folder, { recursive: true });
  const window = await editor.open(folder);
  const { panel } = window;
  await panel.composer.waitFor();
  await window.page.setViewportSize({ width: 1360, height: 1000 });
  await window.setSideBarWidth(580);
  await window.openFile('bill.js');

  await panel.send('The test fails. Can you fix it?');
  await window.notified('Edit(bill.js)');
  await window.treeRows('Needs approval').waitFor();
  await window.screenshot('panel');
  await window.openNotificationCentre();
  await window.answer('Edit(bill.js)', 'Allow');
  await window.answer('Bash(', 'Allow');
  await panel.reply('The tests pass.');
  await panel.idle();
  await window.screenshot('demo done');

  await window.command('View: Show Explorer');
  await window.reload();
  await panel.reply('The tests pass.');
  await expect.poll(() => window.treeRows().count()).toBe(4);
});
