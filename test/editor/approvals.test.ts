import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { beforeAll, beforeEach, describe, expect, test } from 'vitest';
import { useEditor } from '../support/editor/editor';
import type { Panel } from '../support/editor/panel';
import type { Workbench } from '../support/editor/workbench';
import { scriptedServer } from '../support/scripted-agent';

const editor = useEditor(() => ({
  settings: {
    'quipu.defaultAgentType': 'scripted',
    'quipu.agentServers': { scripted: scriptedServer(editor.folder('agent')) },
  },
}));
let window: Workbench;
let panel: Panel;

describe('by default', () => {
  const folder = editor.folder('project');

  beforeAll(async () => {
    window = await editor.open(folder);
    panel = window.panel;
    return () => window.close();
  });

  beforeEach(async () => {
    await window.clearNotifications();
    await window.newConversation();
  });

  test('dismissing a notification settles nothing', async () => {
    await panel.send('run touch dismissed.txt', 'say Done.');
    await window.notified('scripted needs approval');
    await window.clearNotifications();
    await window.treeRows('Needs approval').waitFor();

    await panel.button('Allow').click();
    await panel.reply('Done.');
    expect(await panel.tools.innerText()).toContain('Allowed by you in the panel');
    expect(existsSync(path.join(folder, 'dismissed.txt'))).toBe(true);
  });

  test('a click on a stale notification says who settled it and where', async () => {
    await panel.send('run touch stale.txt', 'say Done.');
    await panel.button('Deny').click();
    await panel.reply('Done.');

    await window.openNotificationCentre();
    await window.answer('Bash(touch stale.txt)', 'Allow');
    expect(await window.notificationText('already settled')).toContain(
      'Denied by you in the panel',
    );
    expect(existsSync(path.join(folder, 'stale.txt'))).toBe(false);
  });

  test('two equal calls get a notification each', async () => {
    await panel.send('both echo x >> twice.txt | echo x >> twice.txt', 'say Done.');
    await panel.prompts.nth(1).waitFor();
    await window.openNotificationCentre();
    const both = window.notifications('Bash(echo x >> twice.txt)');
    await expect.poll(() => both.count()).toBe(2);
    await window.screenshot('two requests');

    await both.first().getByRole('button', { name: 'Deny' }).click();
    await expect.poll(() => panel.prompts.count()).toBe(1);
    await both.getByRole('button', { name: 'Allow' }).click();
    await panel.reply('Done.');
    expect(readFileSync(path.join(folder, 'twice.txt'), 'utf8')).toBe('x\n');
  });

  test('a double click answers one request, not also the one that takes its place', async () => {
    await panel.send('run touch first', 'run touch next');
    await panel.button('Allow').click();
    await panel.prompts.filter({ hasText: 'touch next' }).waitFor();
    await panel.button('Allow').dispatchEvent('click', { detail: 2 });

    await panel.button('Deny').click();
    expect(await panel.tools.nth(1).innerText()).toContain('Denied by you');
  });

  test('a huge edit is shown a piece at a time', async () => {
    editor.folder('project', { 'big.txt': 'a line\n'.repeat(50_000) });
    await panel.send('write big.txt small');

    expect(await panel.prompts.innerText()).toMatch(/\+1\s+−50000[^]*49,961 more lines/);
    expect(await panel.prompts.locator('del').count()).toBe(40);
  });

  test('Stop withdraws a request, and its notification can no longer allow it', async () => {
    await panel.send('run touch withdrawn.txt');
    await panel.prompts.waitFor();
    await panel.button('Stop').click();
    await panel.endings('Stopped').waitFor();

    await window.openNotificationCentre();
    await window.answer('withdrawn.txt', 'Allow');
    expect(await window.notificationText('already settled')).toContain('Withdrawn');
    expect(existsSync(path.join(folder, 'withdrawn.txt'))).toBe(false);
  });

  test('a hostile command is shown as it is, with nothing to click', async () => {
    await panel.send('run echo [ok](command:workbench.action.quit) $(check) \u202egnp.x\u001b[2K');
    const shown = 'echo [ok](command:workbench.action.quit) $(check) ⟨U+202E⟩gnp.x⟨U+001B⟩[2K';
    const message = window.notifications('echo').locator('.notification-list-item-message');

    expect((await message.innerText()).replaceAll('\u200b', '')).toContain(`Bash(${shown})`);
    expect(await message.locator('a, .codicon').count()).toBe(0);
    expect(await panel.prompts.locator('pre').innerText()).toBe(shown);
    await window.screenshot('hostile command');
  });

  test('a notification says when it cannot show the whole call', async () => {
    await panel.send(`run echo ${'harmless '.repeat(80)}; touch hidden.txt`);

    expect(await window.notificationText('harmless')).toContain('too long to show whole');
    expect(await panel.prompts.innerText()).toContain('; touch hidden.txt');
    await window.screenshot('long command');
  });
});

test('with the setting, only a conversation out of sight notifies', async () => {
  const settings = JSON.stringify({ 'quipu.approvalNotifications': 'outOfSight' });
  window = await editor.open(editor.folder('quiet', { '.vscode/settings.json': settings }));
  panel = window.panel;
  await window.newConversation();
  await panel.send('run touch first', 'run touch second');
  await panel.button('Deny').click();
  await panel.prompts.filter({ hasText: 'touch second' }).waitFor();

  await window.newConversation();
  await window.notified('Bash(touch second)');
  await window.openNotificationCentre();
  expect(await window.notifications('needs approval').count()).toBe(1);

  await window.answer('Bash(touch second)', 'Show');
  expect(await panel.prompts.and(panel.frame.locator(':focus')).innerText()).toContain('second');
});
