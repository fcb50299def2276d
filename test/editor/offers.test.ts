import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import type { Locator } from 'playwright-core';
import { beforeEach, expect, test } from 'vitest';
import { Desk } from '../sharing/offers/desks';
import { useSharingEditor } from '../support/editor/sharing';
import type { Workbench } from '../support/editor/workbench';
import { lines, put, replace, Workshop } from '../support/files';
import { Peer } from '../support/peers';
import { Chat } from '../support/room';
import { share } from '../support/shared-team';
import { Member } from '../support/team';

const START = lines('one two three four five');
const NAMES = ['taken', 'unwanted', 'stale', 'typed', 'misfit', 'tied', 'own', 'lost', 'first'];
const FILES = Object.fromEntries(NAMES.map((name) => [`${name}.txt`, START]));
/** A link in a notification, an icon in a list, and emphasis in a tooltip, unless it stays text. */
const MARKED_UP = '[x](command:y) $(zap)';

const { editor, database, openShared } = useSharingEditor({
  'quipu.permissions': { preset: 'bypass' },
  'quipu.finishNotifications': false,
  'editor.quickSuggestions': { other: 'off' },
  'files.autoSave': 'off',
});
const beasMachine = { home: editor.folder('bea-home'), folder: editor.folder('bea', FILES) };
let window: Workbench;
let folder: string;
/** Another owner of the shared room, whose agent is Ada. */
let bea: Desk;
let ada: string;
let turns = 0;

function read(name: string): string | undefined {
  const file = path.join(folder, name);
  return existsSync(file) ? readFileSync(file, 'utf8') : undefined;
}

/** By what a screen reader says of it. */
function row(name: string | RegExp): Locator {
  return window.page.getByRole('tree', { name: 'Offers' }).getByRole('treeitem', { name });
}

function emptyView(): Locator {
  return window.page.getByText('Nothing reaches your files until you take it');
}

/** A pointer that rests on a row brings up a tooltip, which covers the row below. */
function leaveRows(): Promise<void> {
  return window.page.mouse.move(0, 0);
}

async function openRow(name: string | RegExp, outcome: Locator): Promise<void> {
  await window.clickInTree(row(name));
  await outcome.waitFor();
}

async function chooseOnRow(name: string | RegExp, item: string): Promise<void> {
  await leaveRows();
  await window.openMenu(row(name));
  await window.chooseInMenu(item);
}

function shown(text: string): Locator {
  return window.page.locator('.editor-instance .view-line', { hasText: text }).first();
}

function titleButton(name: string | RegExp): Locator {
  return window.page.locator('.editor-actions').getByRole('button', { name });
}

/** The buttons are redrawn while a diff settles, which loses a click. The palette is checked. */
async function takeShown(button = /^Take/, command = 'Quipu: Take This Offer'): Promise<void> {
  await titleButton(button).waitFor();
  await window.command(command);
}

function lens(name: string): Locator {
  return window.page.locator('.codelens-decoration a', { hasText: name });
}

async function answerDialog(text: string, button: string): Promise<void> {
  const dialog = window.page.locator('.monaco-dialog-box', { hasText: text });
  await dialog.getByRole('button', { name: button, exact: true }).click();
}

async function myAgentDoes(...steps: string[]): Promise<void> {
  const done = `Turn ${++turns} is done.`;
  await window.panel.send(...steps, `say ${done}`);
  await window.panel.reply(done);
  await window.panel.idle();
}

/** A peer lasts no longer than a test, so Bea's room is opened for each. */
beforeEach(async () => {
  const shop = new Workshop();
  const site = Object.assign(shop.site, beasMachine);
  let peer: Peer;
  if (window) {
    peer = await Peer.open('Bea', site);
    await share(peer, database());
    await window.clearNotifications();
  } else {
    const shared = await openShared(FILES, { name: 'Bea', role: 'owner', site });
    ({ window, folder } = shared);
    [peer] = shared.peers;
    ada = (await Member.add(peer.room, 'Ada')).id;
    await window.newConversation();
  }
  shop.room = peer.room;
  bea = new Desk(peer, shop);
  const { scope } = await peer.room.run({ type: 'newConversation', agent: ada });
  await peer.room.run({ type: 'rename', scope, title: 'Tidy the lists' });
  bea.ada = await Chat.watch(peer.room, scope);
});

// Each test goes on from the one before.
test('a member’s edit is offered, and reaches the file only when it is taken', async () => {
  await emptyView().waitFor();
  await window.screenshot('offers empty');
  await bea.ask(replace('taken.txt', 'three', 'bea'), replace('unwanted.txt', 'two', 'bea'));
  await row(/^Bea, 2 files/).waitFor();
  await window.page
    .locator('.activitybar')
    .getByRole('tab', { name: /2 offers/ })
    .waitFor();
  await openRow('taken.txt, +1 −1', window.tabs('taken.txt (Bea’s offer)'));
  await shown('bea').waitFor();
  await window.screenshot('offers diff');
  expect(read('taken.txt')).toBe(START);

  await titleButton(/^Take/).click();
  await expect.poll(() => read('taken.txt')).toBe(lines('one two bea four five'));
  await window.tabs('Bea’s offer').waitFor({ state: 'hidden' });
  await row('taken.txt').waitFor({ state: 'hidden' });
  await window.answer('Took Bea’s changes to taken.txt', 'Review or Undo');
  await window.tabs('taken.txt (other members’').waitFor();
  await window.command('Quipu: Close Review');
});

test('a dismissed offer leaves the view, and the file as it is', async () => {
  await chooseOnRow('unwanted.txt', 'Dismiss...');
  await answerDialog('Dismiss Bea’s changes to unwanted.txt?', 'Dismiss');
  await emptyView().waitFor();
  expect(read('unwanted.txt')).toBe(START);
});

test('an offer that has grown since its diff was opened is not taken', async () => {
  await bea.ask(replace('stale.txt', 'one', 'seen'));
  await openRow('stale.txt, +1', window.tabs('stale.txt (Bea’s offer)'));
  await bea.ask(replace('stale.txt', 'five', 'unseen'));
  await row('stale.txt, +2').waitFor();
  await takeShown();
  await window.notified('Nothing was taken: the offer or your file has changed');
  await shown('unseen').waitFor();
  expect(read('stale.txt')).toBe(START);

  await chooseOnRow('stale.txt', 'Take...');
  await expect.poll(() => read('stale.txt')).toBe(lines('seen two three four unseen'));
});

test('unsaved typing is saved and shown before anything is taken', async () => {
  await bea.ask(replace('typed.txt', 'one', 'bea'));
  await window.openFile('typed.txt');
  await shown('five').click();
  await window.page.keyboard.press('End');
  await window.page.keyboard.insertText('-typed');
  await window.dirtyTabs().waitFor();
  await openRow('typed.txt', window.tabs('typed.txt (Bea’s offer)'));
  await takeShown();
  await answerDialog('unsaved typing in typed.txt', 'Save and Review');
  await expect.poll(() => read('typed.txt')).toBe(lines('one two three four five-typed'));
  await shown('five-typed').waitFor();

  await takeShown();
  await expect.poll(() => read('typed.txt')).toBe(lines('bea two three four five-typed'));
});

test('an offer that does not fit replaces the lines here only on request', async () => {
  writeFileSync(path.join(folder, 'misfit.txt'), lines('one two mine four five'));
  await bea.ask(replace('misfit.txt', 'three', 'bea'));
  await openRow('misfit.txt, does not fit', window.tabs('Bea’s lines in place of yours'));
  await takeShown(/^Replace My Lines/, 'Quipu: Replace My Lines with This Offer...');
  await answerDialog('They do not merge with the lines here', 'Replace My Lines');
  await expect.poll(() => read('misfit.txt')).toBe(lines('one two bea four five'));
});

test('all of a member’s files are taken after a preview, but for an unsafe path', async () => {
  const unsafe = '[x](command:y).txt';
  await bea.ask(replace('first.txt', 'one', 'bea'), put('new.txt', 'new\n'), put(unsafe, 'x\n'));
  await row(/^Bea, 2 files/).waitFor();
  const refusal = window.notifications('cannot be taken. Its path is not valid on Windows.');
  await openRow(`${unsafe}, refused`, refusal);
  expect(await refusal.locator('.notification-list-item-message a').count()).toBe(0);

  await chooseOnRow(/^Bea, 2 files/, 'Take...');
  await window.tabs('Take Preview').waitFor();
  await window.notified('Take Bea’s changes');
  await window.screenshot('offers preview');
  expect(read('new.txt')).toBeUndefined();
  await window.answer('Take Bea’s changes to 2 files?', 'Take');
  await expect.poll(() => read('new.txt')).toBe('new\n');
  await expect.poll(() => read('first.txt')).toBe(lines('bea two three four five'));

  await row('first.txt').waitFor({ state: 'hidden' });
  await chooseOnRow('refused', 'Dismiss...');
  await answerDialog('Dismiss Bea’s changes to', 'Dismiss');
  await row('refused').waitFor({ state: 'hidden' });
  expect(read(unsafe)).toBeUndefined();
});

test('a conflict has a card, whose ruling reaches the other machine and writes no file', async () => {
  await myAgentDoes(replace('tied.txt', 'three', 'mine'));
  await bea.ask(replace('tied.txt', 'three', MARKED_UP));
  await window.answer('Members’ drafts conflict at tied.txt:3', 'Show');
  await shown(`│ ${MARKED_UP}`).waitFor();
  await shown('│ mine').waitFor();
  await expect.poll(async () => (await bea.verdicts()).length).toBe(1);
  const [{ conflicts }] = await bea.verdicts();
  const { letter } = conflicts[0].drafts.find(({ text }) => text.includes(MARKED_UP));
  await shown(`${letter}: Ada (Bea), line 3`).waitFor();
  await lens(`Choose ${letter}`).waitFor();
  await window.screenshot('offers conflict');

  await lens(`Choose ${letter}`).click();
  await shown('Settled by an owner’s ruling in tied.txt').waitFor();
  await shown('Stands: Ada (Bea)').waitFor();
  await expect.poll(async () => (await bea.notes()).at(-1)?.outcome).toBe('stands');
  await lens('Choose').first().waitFor({ state: 'hidden' });
  await window.screenshot('offers ruling');
  expect(read('tied.txt')).toBe(lines('one two mine four five'));

  await openRow('tied.txt, overrides yours', window.tabs('tied.txt (Bea’s offer)'));
  await takeShown();
  await expect.poll(() => read('tied.txt')).toBe(START.replace('three', MARKED_UP));
});

test('an owner’s own text settles a conflict', async () => {
  await myAgentDoes(replace('own.txt', 'three', 'mine'));
  await bea.ask(replace('own.txt', 'three', 'bea'));
  await row('own.txt:3, conflict').waitFor();
  await window.command('Quipu: Rule on Members’ Conflict...');
  await window.pick('Write my own');
  await window.tabs('own.txt (members’ drafts)').waitFor();
  await window.page
    .locator('.monaco-editor[data-uri^="quipu-resolution"]')
    .getByText('mine')
    .click();
  await window.page.keyboard.press('ControlOrMeta+A');
  await window.page.keyboard.insertText('both');
  await lens('Save to resolve own.txt:3').click();

  await expect.poll(() => read('own.txt')).toBe(lines('one two both four five'));
  await expect.poll(() => bea.offers()).toContain('Ann own.txt wins');
  expect(bea.read('own.txt')).toBe(lines('one two bea four five'));
});

test('the owner hears when a member overrides their agent', async () => {
  await myAgentDoes(replace('lost.txt', 'three', 'mine'));
  await bea.shop.save('lost.txt', lines('one two bea four five'));
  const notice = /overridden by Bea on another machine at lost.txt:3. Its lines stay here/;
  await window.notified(notice);
  await window.screenshot('offers overridden');
  await window.answer(notice, 'Show Offers');
  await row('lost.txt, overrides yours').waitFor();
  await row('Bea’s own edits').waitFor();
  expect(read('lost.txt')).toBe(lines('one two mine four five'));
});
