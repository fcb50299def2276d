import { existsSync, readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import type { Locator } from 'playwright-core';
import { expect, test } from 'vitest';
import { attempt } from '../../src/common/attempt';
import { grouped } from '../../src/extension/sharing/wording';
import { Identity } from '../../src/ledger/identity';
import { ME, useSharingEditor } from '../support/editor/sharing';
import type { Workbench } from '../support/editor/workbench';
import { ownerNotes, standings } from '../support/knowledge';
import { Peer, SHARED_ROOM } from '../support/peers';
import { PASSWORD } from '../support/postgres';
import { Site, until } from '../support/room';
import { share, synced } from '../support/shared-team';

// The settings name another room, so only the secret can connect this one.
const { editor, server, database } = useSharingEditor({ 'quipu.team.room': 'elsewhere' });
let window: Workbench;
let folder: string;
let status: Locator;
let dialog: Locator;

/** Waits for the box by its placeholder, since the one before it may still be on show. */
async function answer(placeholder: string, text: string): Promise<void> {
  const input = window.page.getByPlaceholder(placeholder);
  await input.fill(text);
  await input.press('Enter');
}

function complaint(text: string): Locator {
  return window.page.locator('.quick-input-message', { hasText: text });
}

function press(name: string): Promise<void> {
  return dialog.getByRole('button', { name, exact: true }).click();
}

function statusIs(summary: string): Promise<void> {
  const whole = new RegExp(`^\\s*${SHARED_ROOM}: ${summary}\\s*$`);
  return status.filter({ hasText: whole }).waitFor();
}

// One test, since a peer's room ends with the test that opened it.
test('a room is shared, and a peer’s work arrives', { timeout: 600_000 }, async () => {
  folder = editor.folder('project');
  window = await editor.open(folder);
  status = window.page.locator('[id="quipu.quipu.sharing"]');
  dialog = window.page.locator('.monaco-dialog-box');
  const bob = await Peer.open('Bob');

  await shareRoom();
  await admit(bob);
  await watchAndTalk(bob);
  await readNote(bob);
  await loseDatabase(bob);
  await meetForgery(bob);
  await changeHolders(bob);
  await findNoUrl();
  await removeAndStop(bob);
});

async function shareRoom(): Promise<void> {
  await window.newConversation();
  await window.panel.send('say Before sharing.');
  await window.panel.reply('Before sharing.');
  expect(await status.count()).toBe(0);

  await window.command('Quipu: Share Room...');
  await answer('postgres://', `mysql://ann:${PASSWORD}@127.0.0.1/ledger`);
  expect(await complaint('is not of the form').innerText()).not.toContain(PASSWORD);
  expect(await window.pickInput.getAttribute('type')).toBe('password');
  await answer('postgres://', database().url.replace(PASSWORD, 'wrong'));
  await complaint('refused the user name or the password').waitFor();
  await window.screenshot('sharing url');
  await answer('postgres://', database().url);
  await answer('The shared room’s name', SHARED_ROOM);
  await answer('Your name', ME);

  const asked = await dialog.innerText();
  expect(asked).toMatch(/whole history[^]*Messages and replies: \d+ records/);
  expect(asked).toMatch(/Anyone who can read[^]*does not use TLS[^]*you become its founder/);
  expect(asked).toContain(grouped((await Identity.load(editor.quipuHome)).home));
  expect(await database().sql('SELECT hash FROM quipu.records')).toEqual([]);
  await window.screenshot('sharing confirmation');
  await press('Share');
  await window.notified('project is shared');
  await statusIs('in sync');
}

async function admit(bob: Peer): Promise<void> {
  await share(bob, database());
  await statusIs('in sync, 1 asking to join');
  await window.screenshot('sharing newcomer');
  await window.answer('"Bob" asks to join', 'Admit...');
  await answer('The whole fingerprint', bob.home.slice(0, 8));
  await complaint('is not a whole fingerprint').waitFor();
  await answer('The whole fingerprint', '0'.repeat(32));
  await complaint('may be an impostor').waitFor();
  await answer('The whole fingerprint', grouped(bob.home));
  await answer('The member’s name', 'Bob');
  await window.pick('Human');
  await window.pick('Reads only');

  await until(() => bob.view.members.me.standing === 'member');
  await statusIs('in sync');
  await window.clearNotifications();
}

async function watchAndTalk(bob: Peer): Promise<void> {
  const { panel } = window;
  const chat = await bob.chat();
  await bob.room.run({ type: 'rename', scope: chat.scope, title: 'Fix the parser' });
  await chat.ask('say Looking at it.');
  await window.clickTreeRow('Fix the parser');
  await panel.reply('Looking at it.');

  const turn = await chat.send('run touch parser.txt', 'say The parser is fixed.');
  await panel.card('Waiting for Bob’s approval').waitFor();
  expect(await panel.button('Allow').count()).toBe(0);
  await window.screenshot('sharing peer waits');
  await chat.settle(await chat.request(), 'allow');
  await panel.reply('The parser is fixed.');
  await chat.ending(turn);

  await panel.send('say Thanks from Ann.');
  await panel.reply('Thanks from Ann.');
  expect(chat.story.join('\n')).toContain('say Thanks from Ann.');

  const [mine] = (await until(() => bob.view.peers[0].agents[0])).conversations;
  const talk = () => bob.room.run({ type: 'send', scope: mine.scope, text: 'say Hello from Bob.' });
  await expect(talk()).rejects.toThrow('has not let you talk');
  await window.openMenu(window.treeRows('Bob').first());
  await window.chooseInMenu('Change Member...');
  await window.pick('Talking');
  await window.pick('May talk');
  await until(() => bob.view.peers[0].whyReadOnly === undefined);
  await talk();
  await window.clickTreeRow('Before sharing');
  await panel.reply('Hello from Bob.');
}

async function readNote(bob: Peer): Promise<void> {
  await ownerNotes(bob.room, 'The nesting limit is 8');
  await window.command('Quipu: Focus on Knowledge View');
  await noteRow(/The nesting limit is 8.*Bob/).waitFor();
}

function noteRow(name: string | RegExp): Locator {
  return window.page.getByRole('tree', { name: 'Knowledge' }).getByRole('treeitem', { name });
}

async function loseDatabase(bob: Peer): Promise<void> {
  await window.clearNotifications();
  await server.stop();
  await window.command('Quipu: Add Note...');
  await answer('A fact that every agent', 'Written offline');
  await answer('A key, such as', '');
  await statusIs('offline, \\d+ waiting');
  await status.click();
  await window.pickRows('No database is listening').waitFor();
  expect(await window.notifications().count()).toBe(0);
  await window.screenshot('sharing offline');

  await server.start();
  await window.page.keyboard.press('Escape');
  await window.command('Quipu: Sync Now');
  await window.notified('is in sync');
  await statusIs('in sync');
  await synced(bob);
  await until(async () => 'Written offline' in (await standings(bob.room)));
}

async function meetForgery(bob: Peer): Promise<void> {
  const { hash } = (await bob.entries()).findLast(({ verb }) => verb.startsWith('knowledge.'));
  await database().sql(`UPDATE quipu.records SET patch = '{"body":"Forged"}' WHERE hash = $1`, [
    hash,
  ]);
  await statusIs('in sync, 1 warning');
  await window.screenshot('sharing warning');
  await window.answer('failed their checks', 'Show Report');
  const report = window.page.locator('.editor-instance .view-lines', { hasText: 'Refused' });
  expect((await report.innerText()).replace(/\s+/g, ' ')).toContain(hash);
  await window.screenshot('sharing report');
  expect(await noteRow('Forged').count()).toBe(0);

  await window.command('Quipu: Dismiss Sharing Warnings');
  await statusIs('in sync');
}

/** The window comes back from a reload as the client of a holder that has no URL, and outlasts it. */
async function changeHolders(bob: Peer): Promise<void> {
  const serve = await Object.assign(new Site(), { home: editor.quipuHome, folder }).join('server');
  await window.reload();
  await until(() => serve.isHolder && serve.view.sharing?.state === 'inSync');
  await statusIs('in sync');

  await serve.close();
  await ownerNotes(bob.room, 'After the reload');
  await window.command('Quipu: Focus on Knowledge View');
  await noteRow('After the reload').waitFor();
}

async function findNoUrl(): Promise<void> {
  const printed = path.join(folder, 'environment.txt');
  await window.command('Quipu: Show Ledger');
  await window.pickRows('Terminal').first().click();
  const terminal = window.page.locator('.terminal-wrapper.active .xterm-helper-textarea');
  await terminal.pressSequentially(`env > '${printed}.new'; mv '${printed}.new' '${printed}'\n`);
  await until(() => existsSync(printed));
  expect(readFileSync(printed, 'utf8')).toContain('QUIPU_HOME');

  const files = readdirSync(editor.root, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => path.join(entry.parentPath, entry.name));
  expect(files.map((file) => path.basename(file))).toContain('Quipu.log');
  expect(files.filter((file) => attempt(() => readFileSync(file).includes(PASSWORD)))).toEqual([]);
  expect(JSON.stringify(await database().sql('TABLE quipu.records'))).not.toContain(PASSWORD);
}

async function removeAndStop(bob: Peer): Promise<void> {
  await window.command('Quipu: Show Members');
  await window.pickRows(grouped(bob.home)).waitFor();
  await window.screenshot('sharing members');
  await window.pickRows(grouped(bob.home)).click();
  await window.pickRows('Remove...').click();
  await press('Remove');
  await until(() => bob.view.members.me.standing === 'removed');
  await window.clickTreeRow('Former member');
  await window.clickTreeRow('Fix the parser');
  await window.panel.card('Read-only').waitFor();
  expect(await window.panel.composer.count()).toBe(0);

  await status.click();
  await window.pickRows('Stop Sharing...').click();
  expect(await dialog.innerText()).toMatch(/stays in the database[^]*deleted from secret storage/);
  await window.screenshot('sharing stop');
  await press('Stop Sharing');
  await status.waitFor({ state: 'hidden' });
}
