import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { Editor } from '../support/editor/editor';
import { REPLY } from '../support/real-agents/model';
import { prepareRealAgent } from '../support/real-agents/prepare';

test('Claude Code edits with approval, is denied a command, and outlives a crash', async () => {
  const { folder, settings, model, tools } = await prepareRealAgent('claude');
  const notes = path.join(folder, 'notes.txt');
  const editor = new Editor();
  onTestFinished(() => editor.stop());
  await editor.start({ settings });
  const window = await editor.open(folder);
  const { panel } = window;
  const finishedTurns = panel.replies.filter({ hasText: REPLY });
  await window.newConversation();

  await panel.send(model.script('Edit the notes', tools.edit(notes, 'old line', 'new line')));
  await window.notified('Claude Code needs approval');
  await panel.prompts.waitFor();
  expect(await panel.prompts.locator('del, ins').allInnerTexts()).toEqual(['old line', 'new line']);
  expect(readFileSync(notes, 'utf8')).toBe('old line\n');
  await window.answer('Edit(notes.txt)', 'Allow');
  await finishedTurns.waitFor();
  expect(readFileSync(notes, 'utf8')).toBe('new line\n');

  await panel.send(model.script('Make a file', tools.shell('touch denied.txt')));
  await panel.button('Deny').click();
  await panel.tools.filter({ hasText: 'Denied by you in the panel' }).waitFor();
  await panel.idle();
  expect(existsSync(path.join(folder, 'denied.txt'))).toBe(false);
  await window.screenshot('claude');

  await editor.killExtensionHosts();
  await window.treeRows('Not running').waitFor();
  await panel.messages.nth(1).waitFor();
  const before = await finishedTurns.count();
  await panel.send(model.script('Are you still there?'));
  await finishedTurns.nth(before).waitFor();
  await panel.idle();
  expect(model.shown).toContain('Edit the notes');
  expect(await finishedTurns.count()).toBe(before + 1);
});
