import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import type { Locator } from 'playwright-core';
import { beforeAll, expect, test, vi } from 'vitest';
import type { RoomClient } from '../../src/room/client';
import { AgentList, inRoom } from '../support/editor/agent-list';
import { useEditor } from '../support/editor/editor';
import { pressInRow } from '../support/editor/trees';
import { PATIENCE, type Workbench } from '../support/editor/workbench';
import { put, replace } from '../support/files';
import { Chat } from '../support/room';
import { scriptedServer } from '../support/scripted-agent';
import { Member } from '../support/team';

const BILL = `const TAX = 0.19;

export function subtotal(items) {
  let sum = 0;
  for (let i = 1; i < items.length; i++) {
    sum += items[i].price;
  }
  return sum;
}

export function total(items) {
  return subtotal(items) * (1 + TAX);
}

export function format(amount) {
  return '$' + amount;
}
`;

const editor = useEditor(() => ({ settings }));
const settings = {
  'quipu.agentServers': { scripted: scriptedServer(editor.folder('agent')) },
  'files.autoSave': 'off',
  'quipu.permissions': { preset: 'bypass' },
};
const folder = editor.folder('project', { 'bill.js': BILL });
let list: AgentList;
let window: Workbench;

/** Ada makes three changes and a new file. Bo then adds a line, and changes one of hers. */
async function work(room: RoomClient) {
  async function turnOf(name: string, ...steps: string[]) {
    const { id } = await Member.add(room, name);
    const { scope } = await room.run({ type: 'newConversation', agent: id });
    const chat = await Chat.watch(room, scope);
    await chat.send(...steps);
    await vi.waitUntil(() => chat.endings.length > 0, PATIENCE);
  }
  await turnOf(
    'Ada',
    replace('bill.js', '0.19', '0.2'),
    replace('bill.js', 'i = 1', 'i = 0'),
    replace('bill.js', '+ amount', '+ amount.toFixed(1)'),
    put('notes.md', 'Tax is 20%.\n'),
  );
  await turnOf(
    'Bo',
    replace('bill.js', 'export function total', '// With tax.\nexport function total'),
    replace('bill.js', 'toFixed(1)', 'toFixed(2)'),
  );
}

beforeAll(async () => {
  await inRoom(editor, folder, work);
  list = await AgentList.open(editor, folder);
  window = list.window;
  await window.page.setViewportSize({ width: 1400, height: 860 });
});

function bill(): string {
  return readFileSync(path.join(folder, 'bill.js'), 'utf8');
}

function row(name: RegExp): Locator {
  return window.page.getByRole('treeitem', { name });
}

/** The bars under the hunks of the diff. */
function bars(text: string | RegExp = ''): Locator {
  return window.page.locator('.review-widget .head', { hasText: text });
}

/** Counts from the top, which need not be the order of the page's elements. */
async function barAt(index: number): Promise<Locator> {
  const all = await bars().all();
  const tops = await Promise.all(all.map(async (bar) => (await bar.boundingBox()).y));
  return all[tops.indexOf(tops.toSorted((a, b) => a - b)[index])];
}

function lineOnRight(text: string): Locator {
  return window.page.locator('.editor.modified .view-line', { hasText: text });
}

async function clickInEditorTitle(name: string): Promise<void> {
  await window.page.locator('.editor-actions').getByRole('button', { name }).click();
}

test('an agent’s changes open as a list and a diff, with a bar under each hunk', async () => {
  await list.choose('Ada', 'Review Changes...');
  await window.tabs('bill.js (Ada’s changes)').waitFor();
  await row(/^notes.md, new · \+1/).waitFor();
  await row(/^Line 17, .*since changed by Bo/).waitFor();
  await expect.poll(() => bars().count()).toBe(3);
});

test('a hunk is undone under another agent’s later edit, and the undo is taken back', async () => {
  const before = bill();
  await (await barAt(1)).getByRole('button', { name: 'Undo' }).click();
  await window.tabs('Undo Preview: bill.js').waitFor();
  await window.notified('Undo 1 change');
  expect(bill()).toBe(before);

  await window.answer('Undo 1 change in bill.js by Ada?', 'Undo');
  await expect.poll(bill).toBe(before.replace('i = 0', 'i = 1'));
  await bars('undone').waitFor();

  await window.answer('Undid 1 change', 'Redo');
  await window.answer('Redo 1 change in bill.js by Ada?', 'Redo');
  await expect.poll(bill).toBe(before);
});

test('undoing a file leaves what was kept, and stops at another agent’s lines', async () => {
  const before = bill();
  await pressInRow(row(/^Line 5, \+1 −1 · for/), 'Keep');
  await bars('kept').waitFor();
  await window.clearNotifications();
  await window.page.locator('.sidebar .pane-header h3', { hasText: 'Conversation' }).click();
  await window.screenshot('review kept');

  await clickInEditorTitle('Undo Changes in This File...');
  await list.dialog.waitFor();
  expect(await list.answer('Undo the Rest...')).toContain(
    'bill.js, line 17: Bo also changed these lines.',
  );
  await clickInEditorTitle('Apply Preview');
  await expect.poll(bill).toBe(before.replace('0.2', '0.19'));

  await clickInEditorTitle('Keep Changes in This File');
  await expect.poll(() => bars('kept').count()).toBe(2);
});

test('after a reload a turn is chosen from a list, and the hunk at the cursor redone', async () => {
  await window.reload();
  await window.command('Quipu: Review Changes...');
  await window.pickRows('2 files').click();
  await bars('undone').waitFor();
  await lineOnRight('const TAX').click();

  await window.command('Quipu: Redo Hunk...');
  await window.answer('Redo 1 change', 'Redo');
  await expect.poll(bill).toContain('TAX = 0.2;');
  await row(/^Line 1, \+1 −1 · const TAX/).waitFor();
});

test('Undo All previews its files together, and deletes one that was created', async () => {
  await window.command('Quipu: Undo All Changes...');
  await window.page.locator('.multiDiffEditor .view-line', { hasText: 'Tax is' }).waitFor();
  await clickInEditorTitle('Apply Preview');

  await row(/^notes.md, .*undone/).waitFor();
  expect(existsSync(path.join(folder, 'notes.md'))).toBe(false);
  expect(bill()).toContain('TAX = 0.19;');
});

test('an editor with unsaved typing gets the result, and keeps the typing', async () => {
  await lineOnRight('return sum').click();
  await window.page.keyboard.press('End');
  await window.page.keyboard.insertText(' // Mine.');
  await clickInEditorTitle('Redo Changes in This File...');
  await window.answer('Redo 1 change in bill.js', 'Redo');
  await window.tabs('Redo Preview').waitFor({ state: 'hidden' });
  await row(/^Line 1, \+1 −1 · const TAX/).waitFor();
  await lineOnRight('TAX = 0.2;').waitFor();

  await window.command('File: Save All Files');
  await expect.poll(bill).toMatch(/TAX = 0\.2;.*return sum; \/\/ Mine\./s);
});

test('the view’s title offers another review, also while a row has the focus', async () => {
  await window.clickInTree(row(/^Line 1, .*const TAX/));
  await list.chooseInViewMenu('Review Changes...', 'Changes');
  await expect.poll(() => window.pickRows('2 files').count()).toBe(1);
  await window.pickRows('2 files').click();
  await window.tabs('Ada’s changes').waitFor();
});

test('closing the review closes its diffs', async () => {
  expect(await window.tabs('Ada’s changes').count()).toBe(1);
  await window.command('Quipu: Close Review');
  await expect.poll(() => window.tabs('Ada’s changes').count()).toBe(0);
});
