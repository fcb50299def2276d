import type { Locator } from 'playwright-core';
import { beforeAll, describe, expect, test } from 'vitest';
import { useEditor } from '../support/editor/editor';
import type { Workbench } from '../support/editor/workbench';
import { filesHolding, SECRET } from '../support/erasure';
import { promptsSeen, scriptedServer } from '../support/scripted-agent';

const editor = useEditor(() => ({
  settings: {
    'quipu.defaultAgentType': 'scripted',
    'quipu.agentServers': { scripted: scriptedServer(editor.folder('agent')) },
    'quipu.permissions': { preset: 'bypass' },
  },
}));
let window: Workbench;

beforeAll(async () => {
  window = await editor.open(editor.folder('project'));
  await window.newConversation();
  await window.panel.send(`Deploy with ${SECRET}`, `write config.txt ${SECRET}`, 'say Done');
  await window.panel.reply('Done');
  await window.panel.idle();
});

function dialog(): Locator {
  return window.page.locator('.monaco-dialog-box');
}

async function offer(text: string): Promise<void> {
  await window.command('Quipu: Erase from the Ledger...');
  const box = window.page.locator('.quick-input-box input[type=password]');
  await box.fill(text);
  await box.press('Enter');
}

// Each test goes on from the one before.
describe('erasing a pasted secret', () => {
  test('the confirmation says what goes and what stays, and Cancel erases nothing', async () => {
    await offer(SECRET);

    const text = await dialog().innerText();
    expect(text).toContain('The history of config.txt begins anew');
    expect(text).toContain('It is still on disk, in config.txt');
    expect(text).toContain('Quipu cannot reach');
    expect(text).not.toContain('sk-live');
    await window.screenshot('erase confirmation');
    await dialog().getByRole('button', { name: 'Cancel' }).click();
    expect(filesHolding(editor.quipuHome)).not.toEqual([]);
  });

  test('it leaves the open panel, the agent list and every stored byte', async () => {
    await offer(SECRET);
    await dialog().getByRole('button', { name: 'Erase', exact: true }).click();

    await window.notified('Erased this text');
    await window.panel.reply('You said: Deploy with [erased]');
    expect(await window.panel.text()).not.toContain('sk-live');
    await expect
      .poll(() => window.page.locator('.part.sidebar').innerText())
      .not.toContain('sk-live');
    expect(filesHolding(editor.quipuHome)).toEqual([]);
    await window.screenshot('erase done');
  });

  test('the conversation goes on in a session that never heard it', async () => {
    await window.panel.send('say Going on');
    await window.panel.reply('Going on');

    const [first, second] = promptsSeen(editor.folder('agent'));
    expect(second.sessionId).not.toBe(first.sessionId);
    expect(second.blocks.join()).toContain('Deploy with [erased]');
    expect(second.blocks.join()).not.toContain('sk-live');
  });

  test('the menu of a row erases all of it', async () => {
    const { panel } = window;
    await panel.idle();
    await window.openMenu(panel.messages.filter({ hasText: 'say Going on' }));
    await window.chooseInMenu('Erase from the Ledger...');
    await dialog().getByRole('button', { name: 'Erase', exact: true }).click();

    await panel.messages.filter({ hasText: /^\[erased\]$/ }).waitFor();
    expect(await panel.text()).not.toContain('say Going on');
    await window.screenshot('erase row');
  });

  test('a whole conversation goes, with its edits if the owner chooses so', async () => {
    const { panel } = window;
    await panel.send('write plan.txt A private plan');
    await panel.button('Review plan.txt').waitFor();
    await panel.idle();
    await window.command('Quipu: Erase Conversation...');
    await window.pickRows('Erase Its Edits Too').waitFor();
    await window.screenshot('erase conversation edits');
    await window.pickRows('Erase Its Edits Too').click();
    expect(await dialog().innerText()).toMatch(/is archived[^]*history of plan.txt begins anew/);
    await window.screenshot('erase conversation');
    await dialog().getByRole('button', { name: 'Erase', exact: true }).click();

    await expect.poll(() => panel.text()).not.toMatch(/Deploy with|private plan/);
    await window.screenshot('erase conversation done');
  });
});
