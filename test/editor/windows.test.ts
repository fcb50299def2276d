import { spawn } from 'node:child_process';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { ledgerFolder } from '../../src/room/home';
import { Run } from '../cli/shell';
import { useEditor } from '../support/editor/editor';
import type { Workbench } from '../support/editor/workbench';
import { DIST } from '../support/sandbox';
import { scriptedServer } from '../support/scripted-agent';

const editor = useEditor(() => ({ settings }));
const settings = {
  'quipu.defaultAgentType': 'scripted',
  'quipu.agentServers': { scripted: scriptedServer(editor.folder('agent')) },
};
const settingsFile = path.join(editor.root, 'settings.json');
writeFileSync(settingsFile, JSON.stringify(settings));

function quipu(folder: string, ...args: string[]): Run {
  const words = [path.join(DIST, 'cli.js'), '--settings', settingsFile, ...args];
  return new Run(spawn(process.execPath, words, { cwd: folder, env: editor.env }));
}

function holderOf(folder: string): number {
  return Number(readFileSync(path.join(ledgerFolder(editor.quipuHome, folder), 'lease.pid')));
}

async function open(folder: string): Promise<Workbench> {
  const window = await editor.open(folder);
  onTestFinished(async ({ task }) => {
    if (task.result?.state !== 'fail' && !window.page.isClosed()) {
      await window.close();
    }
  });
  return window;
}

test('quipu ask appears live in an open window, as the holder and as a client', async () => {
  const folder = editor.folder('asked');
  const window = await open(folder);
  const { panel } = window;
  await window.showQuipu();
  await panel.button('New Conversation').waitFor();

  // Quipu has never been used in this folder, so the command is the first to open its room.
  const first = quipu(folder, 'ask', `say From a terminal.\nuntil ${folder}/first\nsay Over.`);
  await panel.reply('From a terminal.');
  await window.treeRows('Working').first().waitFor();
  writeFileSync(path.join(folder, 'first'), '');
  expect(await first.ended).toMatchObject({ code: 0, stdout: expect.stringContaining('Over.') });
  await panel.reply('Over.');
  await expect.poll(() => editor.server.extensionHosts().includes(holderOf(folder))).toBe(true);
  await panel.send('say From the window.');
  await panel.reply('From the window.');
  await panel.idle();

  const second = quipu(folder, 'ask', '--continue', 'say As a client.\nwait');
  await panel.reply('As a client.');
  await second.shows('held by an editor window');
  await window.screenshot('ask in a window');
  second.child.kill('SIGINT');
  expect((await second.ended).code).toBe(1);
  await panel.endings('Stopped').waitFor();
  await panel.send('say Still open.');
  await panel.reply('Still open.');
});

test('a second window works as a client, and takes over when the first closes', async () => {
  const folder = editor.folder('shared');
  const first = await open(folder);
  await first.newConversation();
  await first.panel.send('say From the first.');
  await first.panel.reply('From the first.');
  const firstHost = holderOf(folder);

  const second = await open(folder);
  const { panel } = second;
  await second.showQuipu();
  await panel.reply('From the first.');
  await panel.send('run touch shared.txt', 'say From the second.');
  await second.treeRows('Needs approval').first().waitFor();
  await first.openNotificationCentre();
  await first.notified('Bash(touch shared.txt)');
  await panel.button('Deny').click();
  await first.panel.reply('From the second.');

  await first.answer('Bash(touch shared.txt)', 'Allow');
  expect(await first.notificationText('already settled')).toContain('Denied by you');
  expect(existsSync(path.join(folder, 'shared.txt'))).toBe(false);

  await panel.send('say Half done.', 'wait');
  await panel.reply('Half done.');
  await panel.composer.fill('say From my draft.');
  await first.close();
  await panel.endings('Interrupted').waitFor();
  expect(holderOf(folder)).not.toBe(firstHost);
  expect(await panel.composer.inputValue()).toBe('say From my draft.');
  await panel.composer.press('Enter');
  await panel.reply('From my draft.');
  expect(await panel.replies.filter({ hasText: 'Half done.' }).count()).toBe(1);
  await second.screenshot('second window after a takeover');
});

test('under quipu serve a turn runs on through a reload, and a window outlives a crash', async () => {
  const folder = editor.folder('served');
  const server = quipu(folder, 'serve');
  await server.shows('Serving');
  const window = await open(folder);
  const { panel } = window;
  await window.newConversation();
  await panel.send('say Before.', `until ${folder}/go`, 'write a.txt x', 'say After.', 'wait');
  await panel.reply('Before.');

  await window.reload();
  await panel.reply('Before.');
  writeFileSync(path.join(folder, 'go'), '');
  await panel.button('Allow').click();
  await panel.reply('After.');
  expect(await panel.endings('Interrupted').count()).toBe(0);

  server.child.kill('SIGKILL');
  await panel.endings('Interrupted').waitFor();
  await panel.send('say On my own.');
  await panel.reply('On my own.');
  expect(editor.server.extensionHosts()).toContain(holderOf(folder));
});
