import { writeFileSync } from 'node:fs';
import path from 'node:path';
import type { FrameLocator } from 'playwright-core';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { ledgerFolder } from '../../src/room/home';
import { joinRoom } from '../../src/room/remote/shared-room';
import { MOST_ITEMS } from '../../src/webview/timeline/stretch';
import { useEditor } from '../support/editor/editor';
import type { Panel } from '../support/editor/panel';
import type { Workbench } from '../support/editor/workbench';
import { Chat } from '../support/room';
import { DIST } from '../support/sandbox';
import { scriptedServer } from '../support/scripted-agent';
import { reverseTurn, Script, writeLedger } from '../support/timeline';

const OLD_TURNS = 600;

const editor = useEditor(() => ({ settings }));
const folder = editor.folder('shop', { 'cart.js': 'let total = 0;\n' });
const settings = {
  'quipu.defaultAgentType': 'scripted',
  'quipu.agentServers': { scripted: scriptedServer(editor.folder('agent')) },
};
const log = { info: () => {}, trace: () => {}, warn: () => 0 };
let window: Workbench;
let tab: Panel;
let page: FrameLocator;
let bob: Chat;
let eve: Chat;

const list = () => page.getByRole('listbox', { name: 'Records, oldest first' });
const rows = (name?: string | RegExp) => list().getByRole('option', { name });
const selected = () => list().getByRole('option', { selected: true });
const details = () => page.getByRole('region', { name: 'Details' });
const textFilter = () => page.getByRole('textbox', { name: 'Text or hash' });
const sentences = () => rows().locator('.sentence').allInnerTexts();

async function isSelected(name: RegExp): Promise<void> {
  await selected().and(rows(name)).waitFor();
}

async function clearFilters(): Promise<void> {
  await tab.button('Clear Filters').click();
  await rows(/ends its turn/)
    .first()
    .waitFor();
}

async function allowing(chat: Chat, ...lines: string[]): Promise<string> {
  const turn = await chat.send(...lines);
  await chat.settle(await chat.request(), 'allow');
  await chat.ending(turn);
  return turn;
}

// This process holds the room and plays the agents' part, and the window is its client.
beforeAll(async () => {
  const home = editor.quipuHome;
  await writeLedger({ ledgerFolder: ledgerFolder(home, folder), log }, home, (ledger) => {
    const script = new Script(ledger);
    script.turn('Where it all began', 'With a rhino', 'ceros, <b>of course</b>.');
    for (let turn = 1; turn <= OLD_TURNS; turn++) {
      script.turn(`Question ${turn}`, `Answer ${turn}`);
    }
  });
  const setting = (key: string) => settings[key];
  const options = { folder, home, dist: DIST, env: editor.env, setting, log };
  const room = await joinRoom({ ...options, repositorySettings: () => [] }, 'window');
  const chatWith = async (name: string) => {
    const { agent } = await room.run({ type: 'addAgent', details: { name, type: 'scripted' } });
    return Chat.watch(room, (await room.run({ type: 'newConversation', agent })).scope);
  };
  [bob, eve] = [await chatWith('Bob'), await chatWith('Eve')];
  window = await editor.open(folder);
});

afterAll(() => bob.room.close());

test('opens at the latest records, in lanes, and marks what no longer stands', async () => {
  await allowing(bob, 'say I will round the total.', 'write cart.js let total = round(0);');
  await reverseTurn(eve.room, await allowing(eve, 'write cart.js let total = NaN;'));
  const { turn } = await bob.ask('say A wrong turn.');
  const point = { before: turn };
  await bob.room.run({ type: 'rewind', scope: bob.scope, point, what: 'conversation' });

  await window.command('Quipu: Show Timeline');
  tab = await window.panelInTab('Timeline');
  page = tab.frame;
  await rows(/^superseded, Eve edits cart.js/).waitFor();
  await rows(/^rewound, Bob says: A wrong turn/).waitFor();
  await rows(/^Bob edits cart.js/).waitFor();

  expect(await page.locator('.lane-heads span').allInnerTexts()).toEqual(['O', 'A', 'B', 'E']);
  expect(await page.locator('.graph .node').count()).toBe(await rows().count());
  expect(await page.locator('.graph .edge').count()).toBeGreaterThan(40);
  expect(await tab.violations()).toEqual([]);
  await window.screenshot('timeline');
});

test('answers why, from the keyboard, and leads on to the conversation and the diff', async () => {
  await rows(/^Bob edits cart.js/).click();
  await list().press('ArrowLeft');
  await isSelected(/^Bob reports that Edit\(cart.js\) completed/);
  await list().press('ArrowRight');
  await isSelected(/^Bob edits cart.js/);
  await list().press('Enter');
  await details().getByRole('heading', { name: 'workspace.edit' }).waitFor();
  expect(await details().evaluate((pane) => pane.matches(':focus'))).toBe(true);

  const steps = details().getByRole('listitem');
  expect(await steps.last().innerText()).toContain('I will round the total.');
  await details().getByText('Raw record').click();
  await details().getByText('"verb": "workspace.edit"').waitFor();
  await tab.button('Copy Hash').click();
  await details()
    .getByText(/^Copied [0-9a-f]{64}$/)
    .waitFor();
  for (const theme of ['light', 'high contrast', 'dark'] as const) {
    await window.useTheme(theme, tab);
    await window.screenshot(`timeline why ${theme}`);
    expect(await tab.violations()).toEqual([]);
  }

  await steps.getByRole('button', { name: /Owner allows/ }).click();
  await isSelected(/^Owner allows Edit\(cart.js\)/);
  await tab.button('Back').click();
  await details().getByRole('heading', { name: 'workspace.edit' }).waitFor();
  await tab.button('Show in Conversation').click();
  await window.panel.reply('I will round the total.');
  await tab.button('Show Diff').click();
  await window.tabs(/cart\.js \(edit \w{10}\)/).waitFor();
  await window.screenshot('timeline narrow');
  await window.closeTab('cart.js');
});

test('reaches a step that is bookkeeping', async () => {
  await details()
    .getByRole('button', { name: /Quipu prompts the agent/ })
    .click();
  await tab.button('Show in Timeline').click();
  await isSelected(/^Quipu prompts the agent/);
  await window.screenshot('timeline every record');
  const everyRecord = page.getByRole('checkbox', { name: 'Every record' });
  expect(await everyRecord.isChecked()).toBe(true);
  await everyRecord.uncheck();
  await selected().waitFor({ state: 'detached' });
  await textFilter().focus();
  await textFilter().dispatchEvent('keydown', { key: 'Escape', isComposing: true });
  expect(await textFilter().evaluate((field) => field.matches(':focus'))).toBe(true);
  await details().press('Escape');
  await details().waitFor({ state: 'detached' });
});

test('filters by text, far back and across segments, and by agent, file and kind', async () => {
  await textFilter().fill('RHINOCEROS');
  await page.getByRole('status').getByText('1 record found.').waitFor();
  expect(await sentences()).toEqual(['Ada With a rhinoceros, <b>of course</b>.']);
  expect(await list().locator('mark').innerText()).toBe('rhinoceros');

  await textFilter().fill('');
  await page.getByRole('textbox', { name: 'File' }).fill('cart');
  await page.getByRole('combobox', { name: 'Agent' }).selectOption('Bob');
  await page.getByRole('status').getByText('4 records found.').waitFor();
  await window.screenshot('timeline filtered');
  await page.getByRole('combobox', { name: 'Kind' }).selectOption('Permissions');
  await expect.poll(sentences).toEqual([expect.stringContaining('Owner allows Edit(cart.js)')]);
  await page.getByRole('combobox', { name: 'Kind' }).selectOption('Rig');
  await page.getByRole('heading', { name: 'No record matches' }).waitFor();
  expect(await tab.violations()).toEqual([]);
  await clearFilters();
});

test('holds a bounded stretch while it scrolls, and keeps the reader’s place', async () => {
  await list().press('Home');
  await isSelected(/^Owner says: Where it all began/);
  for (let turn = 1; turn < 100; turn += 10) {
    await rows(`Question ${turn},`).evaluate((row) => {
      row.closest('[role=listbox]').scrollTop = (row as HTMLElement).offsetTop;
    });
  }
  await rows(/Where it all began/).waitFor({ state: 'detached' });
  await rows('Question 101,').waitFor();

  expect(await rows().count()).toBeLessThanOrEqual(MOST_ITEMS);
  const [area, row] = [await list().boundingBox(), await rows('Question 91,').boundingBox()];
  expect(Math.abs(row.y - area.y)).toBeLessThan(80);
});

test('follows new records, with a reply that grows as one row', async () => {
  await tab.button('Latest').click();
  await rows(/Owner rewinds/).waitFor();
  const signal = path.join(editor.root, 'go-on');
  const turn = await eve.send('say Half a', `until ${signal}`, 'say -loaf is better.');
  await rows(/^Eve says: Half a,/).waitFor();
  writeFileSync(signal, '');
  await eve.ending(turn);
  await rows(/^Eve says: Half a-loaf is better/).waitFor();
  expect(await rows(/^Eve says: Half a/).count()).toBe(1);

  const point = { before: turn };
  await eve.room.run({ type: 'rewind', scope: eve.scope, point, what: 'conversation' });
  await rows(/^rewound, Eve says: Half a-loaf/).waitFor();
  await rows(/Owner rewinds/)
    .nth(1)
    .waitFor();
  const below = () => list().evaluate((box) => box.scrollHeight - box.scrollTop - box.clientHeight);
  await expect.poll(below).toBeLessThan(5);
});

test('erases a record from its details, which takes its text off the page', async () => {
  await rows(/Owner says: say A wrong turn/).click();
  await details().getByRole('heading', { name: 'channel.message' }).waitFor();
  await details().getByText('The conversation was rewound to before it').waitFor();
  await tab.button('Erase...').click();
  const dialog = window.page.locator('.monaco-dialog-box');
  await dialog.getByRole('button', { name: 'Erase', exact: true }).click();

  await isSelected(/^rewound, erased, Owner/);
  await tab.button('Erase...').waitFor({ state: 'detached' });
  await window.screenshot('timeline erased');
  expect(await selected().textContent()).not.toContain('A wrong turn');
  expect(await details().textContent()).not.toContain('A wrong turn');
});

test('the menu of a conversation’s row opens the timeline at its record', async () => {
  await window.closeTab('Timeline');
  await window.openMenu(window.panel.tools.first());
  await window.chooseInMenu('Show in Timeline');
  tab = await window.panelInTab('Timeline');
  page = tab.frame;
  await isSelected(/^Bob .*Edit\(cart.js\)/);
  await details().getByText('I will round the total.').last().waitFor();
  await window.screenshot('timeline from a row');

  await textFilter().fill('rhinoceros');
  await selected().waitFor({ state: 'detached' });
  await window.openMenu(window.panel.messages.first());
  await window.chooseInMenu('Show in Timeline');
  await isSelected(/^Owner says: say I will round the total/);
  expect(await textFilter().inputValue()).toBe('');
});

test('a row or a page that cannot be drawn says so, and blanks nothing else', async () => {
  const { panel } = window;
  const post = (to: Panel, data: unknown) =>
    to.frame
      .locator('body')
      .evaluate((_, data) => dispatchEvent(new MessageEvent('message', { data })), data);
  const show = (row: unknown) =>
    post(panel, [{ type: 'transcript', scope: bob.scope, changes: [{ type: 'row', row }] }]);
  const failure = panel.frame.getByText(/^Cannot show this row/);

  await show({ ...bob.tools[0], call: null });
  await failure.waitFor();
  expect(await panel.replies.first().innerText()).toContain('I will round the total.');
  await post(tab, { type: 'rooms', rooms: [null] });
  await page.getByRole('heading', { name: 'Cannot show this page' }).waitFor();
  await window.screenshot('cannot be drawn');

  await show(bob.tools[0]);
  await failure.waitFor({ state: 'detached' });
  await post(tab, { type: 'rooms', rooms: [] });
  await tab.button('Reload').click();
  await page.getByRole('heading', { name: 'No folder is open' }).waitFor();
});
