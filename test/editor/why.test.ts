import type { Locator } from 'playwright-core';
import { beforeAll, describe, expect, test } from 'vitest';
import { useEditor } from '../support/editor/editor';
import type { Workbench } from '../support/editor/workbench';
import { scriptedServer } from '../support/scripted-agent';

const WHY = 'Why Is This Line Here?';
const WISH = 'Round **every** total, see [this](https://example.test) $(zap) <b>now</b>';

const editor = useEditor(() => ({
  settings: {
    'quipu.defaultAgentType': 'scripted',
    'quipu.agentServers': { scripted: scriptedServer(editor.folder('agent')) },
    'quipu.whyHover': true,
    'files.autoSave': 'off',
  },
}));
let window: Workbench;

beforeAll(async () => {
  window = await editor.open(editor.folder('project', { 'bill.txt': 'first\ntotal\nlast\n' }));
  const { panel } = window;
  await window.newConversation();
  await panel.send(WISH, 'replace bill.txt ["total", "rounded total"]', 'many 80');
  await panel.button('Allow').click();
  await panel.reply('Answer 40');
  await panel.idle();
  await window.openFile('bill.txt');
});

function words(text: string): Locator {
  return window.page.locator('.editor-instance .view-line > span', { hasText: text });
}

async function chain(): Promise<string[]> {
  await window.pickRows().first().waitFor();
  return window.pickRows().locator('.quick-input-list-row:first-child .label-name').allInnerTexts();
}

// Each test goes on from the one before.
describe('why is this line here?', () => {
  test('the hover has the short form, with the prompt as plain text', async () => {
    await words('rounded').hover();
    const hover = window.page.locator('.monaco-hover:visible', { hasText: 'wrote this line' });

    expect(await hover.innerText()).toContain(WISH);
    expect(await hover.locator('a, strong, b').count()).toBe(0);
    await window.screenshot('why hover');
  });

  test('the menu lists the chain of a line that typing has moved, and opens the message', async () => {
    await words('first').click();
    await window.page.keyboard.press('Home');
    await window.page.keyboard.type('unsaved\n');
    await window.openMenu(words('rounded'));
    await window.chooseInMenu(WHY);

    await expect
      .poll(chain)
      .toEqual([
        'scripted wrote this line',
        'scripted called Edit(bill.txt)',
        'You allowed it in the panel',
        'You asked scripted',
      ]);
    expect(await window.pickRows('You asked').innerText()).toContain(WISH);
    await window.screenshot('why chain');

    await window.pick('You asked scripted');
    await window.panel.frame.getByText('replace bill.txt').first().waitFor();
    await window.screenshot('why message');
  });

  test('the palette opens the edit as a diff', async () => {
    await window.useTheme('light');
    await words('rounded').click();
    await window.command(`Quipu: ${WHY}`);
    await window.pickRows('You asked').waitFor();
    await window.screenshot('why chain light');
    await window.pick('scripted wrote this line');

    const diff = window.page.locator('.monaco-diff-editor .editor.modified');
    await expect.poll(() => diff.innerText()).toMatch(/rounded\stotal/);
    expect(await diff.innerText()).not.toContain('unsaved');
    await window.screenshot('why diff');
    await window.command('View: Close Editor');
  });

  test('the gutter asks about its own line', async () => {
    await window.openMenu(window.page.locator('.editor-instance .line-numbers', { hasText: '4' }));
    await window.chooseInMenu(WHY);

    await expect.poll(chain).toEqual(['This line was already there when Quipu first saw the file']);
  });
});
