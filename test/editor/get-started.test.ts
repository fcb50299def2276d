import { readFileSync } from 'node:fs';
import path from 'node:path';
import type { Locator } from 'playwright-core';
import { beforeAll, expect, test } from 'vitest';
import { tiesToOutside } from '../install/ties';
import { useEditor } from '../support/editor/editor';
import { descendantsOf } from '../support/editor/processes';
import type { Panel } from '../support/editor/panel';
import type { Workbench } from '../support/editor/workbench';

// With no setting, as for someone who has just installed Quipu and has no account.
const editor = useEditor(() => ({ settings: { 'quipu.finishNotifications': false } }));
const folder = editor.folder('project');
let window: Workbench;
let panel: Panel;

beforeAll(async () => {
  window = await editor.open(folder);
  panel = window.panel;
});

function step(id: string): Locator {
  return window.page.locator(`.getting-started-step[data-step-id$="#${id}"]`);
}

function tick(id: string): Locator {
  return step(id).locator('.codicon.complete');
}

async function pressIn(id: string, button: string): Promise<void> {
  await step(id).locator('h3').click();
  await step(id).getByRole('button', { name: button, exact: true }).click();
}

async function allow(call: string): Promise<void> {
  const request = panel.prompts.filter({ hasText: call });
  await request.getByRole('button', { name: 'Allow', exact: true }).click();
}

async function conversationHeight(): Promise<number> {
  return (await panel.element.boundingBox()).height;
}

// Each test goes on from the one before.
test('the empty panel leads to the demo agent, and no page opens by itself', async () => {
  await window.showQuipu();
  await panel.button('No account? Try the demo agent').click();
  await panel.button('Open the Walkthrough').waitFor();
  expect(await window.tabs().count()).toBe(0);
});

test('the walkthrough knows what was done before it was first opened', async () => {
  // With the space, Enter sends the command instead of completing it.
  await panel.send('/team ');
  await allow('create-agent');
  await panel.reply('My colleague has answered');
  await panel.idle();
  await window.treeRows('Demo colleague').first().waitFor();
  expect(await panel.frame.getByRole('article', { name: 'From Demo colleague' }).count()).toBe(1);

  await window.command('Quipu: Get Started');
  await tick('chat').waitFor();
  await tick('team').waitFor();
  expect(await tick('conflict').count()).toBe(0);
  await window.screenshot('get started');
});

test('its button stages a conflict, and settling that completes the step', async () => {
  await window.clearNotifications();
  await pressIn('conflict', 'Run the Conflict Demo');
  await allow('at some time');
  await window.answer('Demo colleague needs approval', 'Allow');
  await allow('at eight');
  await panel.reply('both drafts');
  expect(await tick('conflict').count()).toBe(0);

  await panel.button('Take B').click();
  await tick('conflict').waitFor();
  const text = readFileSync(path.join(folder, 'quipu-demo-conflict.md'), 'utf8');
  expect(text.match(/We meet/g)).toHaveLength(1);
});

test('the conversation gets its height back after a review', async () => {
  await panel.idle();
  const before = await conversationHeight();
  await window.command('Quipu: Review Changes...');
  await window.pickRows('all its changes').first().click();
  await window.tabs('’s changes').waitFor();
  await expect.poll(conversationHeight).toBeLessThan(before);

  await window.command('Quipu: Close Review');
  await expect.poll(conversationHeight).toBe(before);
});

test('all that ran from the VSIX, in a profile that has nothing of the checkout', () => {
  const extensions = path.join(editor.root, 'extensions');
  const agents = editor.server
    .extensionHosts()
    .flatMap((pid) => descendantsOf(pid))
    .filter(({ command }) => command.includes('demo-agent.js'));

  expect(agents).not.toEqual([]);
  expect(agents.filter(({ command }) => !command.includes(extensions))).toEqual([]);
  expect(tiesToOutside(extensions)).toEqual([]);
});
