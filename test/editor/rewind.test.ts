import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import type { Locator } from 'playwright-core';
import { beforeAll, expect, test } from 'vitest';
import { useEditor } from '../support/editor/editor';
import type { Panel } from '../support/editor/panel';
import type { Workbench } from '../support/editor/workbench';
import { lines, put, replace } from '../support/files';
import { promptsSeen, scriptedServer } from '../support/scripted-agent';

const editor = useEditor(() => ({ settings }));
const [first, second] = [editor.folder('first'), editor.folder('second')];
const settings = {
  'quipu.agentServers': { scripted: scriptedServer(first), successor: scriptedServer(second) },
  'quipu.defaultAgentType': 'scripted',
  'quipu.permissions': { preset: 'bypass' },
  'files.autoSave': 'off',
};
const folder = editor.folder('project', { 'fruit.txt': lines('apple fig kiwi lime pear') });
const SECOND_MESSAGE = [
  replace('fruit.txt', 'apple', 'APPLE'),
  put('notes.md', 'Ripe.\n'),
  'usage 900 1000',
  'say The password is quince.',
];
let window: Workbench;
let panel: Panel;

beforeAll(async () => {
  window = await editor.open(folder);
  panel = window.panel;
  // So tall that every row stays in the page.
  await window.page.setViewportSize({ width: 1280, height: 1500 });
  await window.newConversation();
});

test('a rewind with files shows them first, and keeps what the owner wrote', async () => {
  await converse('say The colour is teal.', 'The colour is teal.');
  await converse(SECOND_MESSAGE.join('\n'), 'quince');
  await window.openFile('fruit.txt');
  await typeAfter('kiwi', ' saved');
  await window.command('File: Save');
  await expect.poll(fruit).toContain('kiwi saved');
  await typeAfter('pear', ' unsaved');

  await act(live('quince').first(), 'Rewind to before this');
  await window.pickRows('scripted forgets 1 turn. Shows 2 changes in 2 files first.').click();
  await window.page.locator('.multiDiffEditor .view-line', { hasText: 'Ripe.' }).waitFor();
  await window.screenshot('rewind preview');
  expect(fruit()).toContain('APPLE');
  await applyPreview();

  await panel.button('Bring back').waitFor();
  await expect.poll(fruit).toBe('apple\nfig\nkiwi saved\nlime\npear unsaved\n');
  await expect.poll(hasNotes).toBe(false);
  await editorLine(/^apple$/).waitFor();
  await editorLine(/pear\sunsaved/).waitFor();
  await window.command('File: Save All Files');
  await expect.poll(() => panel.composer.inputValue()).toBe(SECOND_MESSAGE.join('\n'));
});

test('rewound rows stay, marked and without actions, and the agent has forgotten them', async () => {
  await rewound('The password is quince.').last().waitFor();
  expect(
    await rewound()
      .getByRole('button', { name: /^(Rewind|Edit and|Retry)/ })
      .count(),
  ).toBe(0);
  expect(await panel.frame.getByRole('meter').count()).toBe(0);
  expect(await panel.frame.locator('.announcer').textContent()).toBe(
    'Rewound the conversation and 2 files.',
  );

  await converse('say Another way.', 'Another way.');
  expect(lastPrompt(first)).toContain('teal');
  expect(lastPrompt(first)).not.toContain('quince');
});

test('Bring back restores the turn and its files, and rewinds what came since', async () => {
  await panel.button('Bring back').click();
  await window.pickRows('forgets 1 turn and gets 1 turn back. Shows').click();
  await applyPreview();

  await rewound('Another way.').first().waitFor();
  await expect.poll(fruit).toBe('APPLE\nfig\nkiwi saved\nlime\npear unsaved\n');
  await expect.poll(hasNotes).toBe(true);
  await converse('say Back again.', 'Back again.');
  expect(lastPrompt(first)).toContain('quince');
  expect(lastPrompt(first)).not.toContain('Another way');
});

test('a checkpoint shows where it stands, and a return to it first stops the agent', async () => {
  await act(lastEnding(), 'Set checkpoint');
  await window.page.locator('.quick-input-message', { hasText: 'You can return' }).waitFor();
  await window.pickInput.press('Enter');
  await window.page.locator('.quick-input-message', { hasText: 'needs 1 to 80' }).waitFor();
  await window.pickInput.fill('Ripe <b>fruit</b>');
  await window.pickInput.press('Enter');
  const checkpoint = panel.frame.getByRole('group', { name: 'Checkpoint Ripe <b>fruit</b>' });
  await checkpoint.waitFor();
  await panel.send('say A detour.', 'wait');
  await panel.reply('A detour.');
  await panel.send('say Queued behind it.');
  await panel.button('Drop queued message').waitFor();

  await window.command('Quipu: Return to Checkpoint...');
  await window.pick('Ripe <b>fruit</b>');
  await answer(/Stop it first\?[^]*1 queued message will not be sent/, 'Stop and Continue');
  await answer('scripted forgets 1 turn. No file changes.', 'Return');
  await rewound('A detour.').first().waitFor();

  await rewound('Queued behind it.').waitFor();
  expect(lastPrompt(first)).not.toContain('Queued');

  expect(await window.reviewLooks('rewind')).toEqual([]);
  await checkpoint.getByRole('button', { name: /^Remove/ }).click();
  await checkpoint.waitFor({ state: 'hidden' });
});

test('Retry runs the last turn again without a question, from its row or the palette', async () => {
  await window.newConversation();
  await converse('say Heads.', 'Heads.');
  const before = promptsSeen(first).length;

  await act(lastEnding(), 'Retry this turn');
  await expect.poll(() => rewound('Heads.').count()).toBe(2);
  await lastEnding().waitFor();
  await panel.idle();
  await window.command('Quipu: Retry Last Turn');
  await expect.poll(() => rewound('Heads.').count()).toBe(4);
  await lastEnding().waitFor();

  const retries = promptsSeen(first).slice(before);
  expect(retries.map(({ blocks }) => blocks[0])).toEqual(['say Heads.', 'say Heads.']);
});

test('a message is edited in place by keyboard, and resent with its attachment', async () => {
  await window.newConversation();
  await window.openFile('fruit.txt');
  await window.command('Select All');
  await window.command('Quipu: Add Selection to Conversation');
  await panel.frame.getByRole('button', { name: /^Remove fruit/ }).waitFor();
  await converse('say A typo.', 'A typo.');
  await converse('many 200', 'Answer 100');
  const field = panel.frame.getByRole('textbox', { name: 'Edited message' });

  await panel.scroller.press('Home');
  await live('say A typo.').getByRole('button', { name: 'Edit and resend' }).press('Enter');
  await window.page.keyboard.type(' Never mind.');
  expect(await field.inputValue()).toBe('say A typo. Never mind.');
  await field.press('Escape');
  await expect.poll(() => panel.frame.locator('.item:focus').innerText()).toContain('say A typo.');
  await act(live('say A typo.'), 'Edit and resend');
  await field.fill('say Mended.');

  await panel.scroller.press('End');
  await field.waitFor({ state: 'detached' });
  await panel.scroller.press('Home');
  await field.press('Enter');
  await answer('forgets 2 turns', 'Cancel');
  await panel.frame.getByText('Resending rewinds').waitFor();
  expect(await field.inputValue()).toBe('say Mended.');
  await window.screenshot('rewind edit');
  await field.press('Enter');
  await answer('Resend the edited message?', 'Resend');

  await panel.reply('Mended.');
  await live('say Mended.')
    .getByRole('button', { name: /^fruit.txt/ })
    .waitFor();
  expect(lastPrompt(first)).toMatch(/^say Mended\.[^]*kiwi/);
  expect(lastPrompt(first)).not.toContain('typo');
});

test('Rewind... lists the live messages, and leaves a composer that has text alone', async () => {
  await converse('say The wrong way.', 'The wrong way.');
  await panel.composer.fill('Half a thought');
  await window.command('Quipu: Rewind...');
  await window.pickRows('say The wrong way.').waitFor();
  expect(await window.pickRows().count()).toBe(2);
  await window.pick('say The wrong way.');
  await answer('Rewind to before “say The wrong way.”?', 'Rewind');

  await rewound('The wrong way.').first().waitFor();
  await panel.caretFor('scripted');
  expect(await panel.composer.inputValue()).toBe('Half a thought');
});

test('a hand-over says what is told, and the next agent gets the live part', async () => {
  await window.command('Quipu: Hand Over...');
  await window.pick('successor');
  await answer(/over to successor\?[^]*\d+ of at most [\d,]+ characters/, 'Hand Over');
  await panel.caretFor('successor');

  await converse('say Taken over.', 'Taken over.');
  expect(lastPrompt(second)).toContain('Mended.');
  expect(lastPrompt(second)).not.toContain('wrong way');
});

test('in a tab, files alone go back from a reply, but for a line that the owner has changed', async () => {
  const edits = [replace('fruit.txt', 'APPLE', 'plum'), replace('fruit.txt', 'lime', 'lemon')];
  await converse(['say Swapping.', ...edits, 'say Swapped.'].join('\n'), 'Swapped.');
  await typeAfter('lemon', ' zest');
  await window.command('File: Save');
  await expect.poll(fruit).toContain('lemon zest');
  await window.command('Quipu: Open in Editor');
  panel = await window.panelInTab('say Mended.');

  await act(panel.replies.filter({ hasText: 'Swapping.' }), 'Rewind to before this');
  await window.pick('Files Only');
  await answer(/1 change cannot go back[^]*fruit.txt, line 4/, 'Preview the Rest...');
  await window.answer('with 1 change in fruit.txt? The conversation stays as it is.', 'Rewind');
  await expect.poll(fruit).toMatch(/^APPLE\n[^]*lemon zest/);

  await panel.button('Bring back').click();
  await window.answer('Bring back what was rewound, with 1 change in fruit.txt?', 'Bring Back');
  await expect.poll(fruit).toMatch(/^plum\n[^]*lemon zest/);
  expect(await rewound().count()).toBe(0);
});

async function converse(message: string, reply: string): Promise<void> {
  await panel.send(message);
  await panel.reply(reply);
  await panel.frame.locator('.item:has(.attribution) + [data-item=status]').waitFor();
  await panel.idle();
}

function live(text: string): Locator {
  return panel.frame.locator('.item:not(.rewound)', { hasText: text });
}

function rewound(text = ''): Locator {
  return panel.frame.getByRole('group', { name: 'Rewound', exact: true }).filter({ hasText: text });
}

function lastEnding(): Locator {
  return live('For your message').last();
}

/** The focus shows the button, and unlike the pointer it stays with a row that moves. */
async function act(row: Locator, action: string): Promise<void> {
  const button = row.getByRole('button', { name: action });
  await button.focus();
  await button.click();
}

/** One dialog may follow another at once, so each is known by its text. */
async function answer(text: string | RegExp, button: string): Promise<void> {
  const dialog = window.page.locator('.monaco-dialog-box', { hasText: text });
  await dialog.getByRole('button', { name: button, exact: true }).click();
  await dialog.waitFor({ state: 'hidden' });
}

async function applyPreview(): Promise<void> {
  await window.page.getByRole('button', { name: 'Apply Preview' }).click();
}

function editorLine(text: string | RegExp): Locator {
  return window.page.locator('.editor-instance .view-line:visible', { hasText: text });
}

async function typeAfter(line: string, text: string): Promise<void> {
  await editorLine(line).click();
  await window.page.keyboard.press('End');
  await window.page.keyboard.insertText(text);
}

function fruit(): string {
  return readFileSync(path.join(folder, 'fruit.txt'), 'utf8');
}

function hasNotes(): boolean {
  return existsSync(path.join(folder, 'notes.md'));
}

function lastPrompt(agent: string): string {
  return promptsSeen(agent).at(-1).blocks.join('\n');
}
