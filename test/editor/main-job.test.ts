import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { isAlive } from '../support/alive';
import { useEditor } from '../support/editor/editor';
import { WIDTHS } from '../support/editor/workbench';
import { agentPids, promptsSeen, scriptedServer } from '../support/scripted-agent';

const editor = useEditor(() => ({
  settings: {
    'quipu.defaultAgentType': 'scripted',
    'quipu.agentServers': { scripted: scriptedServer(state) },
  },
}));
const state = editor.folder('agent');

test('chat, allow, deny, reload and two crashes lose nothing', async () => {
  const folder = editor.folder('project', { 'notes.txt': 'old\n' });
  const window = await editor.open(folder);
  const { panel } = window;
  // Only rows near the view are in the page, and this test reads them all.
  await window.page.setViewportSize({ width: 1280, height: 2000 });

  // The composer has the keyboard, so the user just types.
  await window.newConversation();
  await panel.composer.and(panel.frame.locator(':focus')).waitFor();
  await window.page.keyboard.type('hello\n');
  await panel.reply('You said: hello');
  await window.setSideBarWidth(WIDTHS.wide);

  await panel.send('write notes.txt new', 'say Edited.');
  await window.notified('Edit(notes.txt)');
  await panel.prompts.waitFor();
  expect(await panel.prompts.locator('del, ins').allInnerTexts()).toEqual(['old', 'new']);
  expect(readFileSync(path.join(folder, 'notes.txt'), 'utf8')).toBe('old\n');
  await window.answer('Edit(notes.txt)', 'Allow');
  await panel.reply('Edited.');
  expect(readFileSync(path.join(folder, 'notes.txt'), 'utf8')).toBe('new\n');

  await panel.send('run touch denied.txt', 'say Left alone.');
  await panel.button('Deny').click();
  await panel.reply('Left alone.');
  await panel.button('1 denied by you in the panel').waitFor();
  await panel.idle();
  await panel.composer.fill('a draft');
  const beforeReload = await panel.text();
  expect(beforeReload).toContain('Allowed by you from a notification');
  expect(beforeReload).toContain('Denied by you in the panel');

  await window.reload();
  await expect.poll(() => panel.text()).toBe(beforeReload);
  expect(await panel.composer.inputValue()).toBe('a draft');

  // A crash in the middle of a reply. Words come 20 ms apart, and at most a second's may be lost.
  await panel.send('stream 400', 'wait');
  await panel.composer.fill('another draft');
  await panel.reply('word150');
  await editor.killExtensionHosts();
  await panel.endings('Interrupted').waitFor();
  expect(await panel.replies.last().innerText()).toMatch(/^word1 word2 .* word50 /);
  expect(await panel.composer.inputValue()).toBe('another draft');

  // A crash while a request is open. The new host replaces the dead notification.
  await window.clearNotifications();
  await panel.send('run echo once >> count.txt', 'say Counted.');
  await window.notified('Bash(echo once >> count.txt)');
  await editor.killExtensionHosts();
  await panel.endings('Interrupted').nth(1).waitFor();
  await panel.prompts.waitFor();
  await window.screenshot('after a crash');
  await window.openNotificationCentre();
  await window.answer('Bash(echo once >> count.txt)', 'Allow');
  await panel.reply('Counted.');
  await panel.idle();

  expect(readFileSync(path.join(folder, 'count.txt'), 'utf8')).toBe('once\n');
  expect(existsSync(path.join(folder, 'denied.txt'))).toBe(false);
  expect(await panel.messages.count()).toBe(5);
  expect(await panel.replies.allInnerTexts()).toEqual([
    'You said: hello',
    'Edited.',
    'Left alone.',
    expect.stringMatching(/^word1 /),
    'Counted.',
  ]);
  expect(new Set(promptsSeen(state).map(({ sessionId }) => sessionId)).size).toBe(1);
  await window.screenshot('main job');

  // The inline buttons outlive a reload too.
  await panel.send('run touch later.txt', 'say Touched.');
  await panel.prompts.waitFor();
  await window.reload();
  await window.notified('Bash(touch later.txt)');
  await panel.button('Allow').click();
  await panel.reply('Touched.');
  expect(existsSync(path.join(folder, 'later.txt'))).toBe(true);

  // Closing the window leaves no process, not even one that left the agent's process group.
  await panel.send('child');
  await panel.reply(/child \d+/);
  const child = Number(/\d+/.exec(await panel.replies.last().innerText()));
  expect(isAlive(child)).toBe(true);
  await window.close();
  await expect.poll(() => [...agentPids(state), child].filter(isAlive)).toEqual([]);
});
