import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { attempt } from '../../src/common/attempt';
import { grouped } from '../../src/extension/sharing/wording';
import { Identity } from '../../src/ledger/identity';
import { ME, useSharingEditor } from '../support/editor/sharing';
import { SharingControls } from '../support/editor/sharing-controls';
import type { Workbench } from '../support/editor/workbench';
import { ownerNotes } from '../support/knowledge';
import { Peer } from '../support/peers';
import { PASSWORD } from '../support/postgres';
import { Chat, Site, until } from '../support/room';
import { giveAccess, synced } from '../support/shared-team';

// The settings name another room, so only a secret can connect these.
const { editor, server, database } = useSharingEditor({ 'quipu.team.room': 'elsewhere' });
/** Ann founds "workshop" with the first, and joins Cat's "archive" with the second. */
const project = editor.folder('project');
const library = editor.folder('library');
let window: Workbench;
let controls: SharingControls;
let url: string;
let fingerprint: string;

beforeAll(async () => {
  const file = path.join(editor.root, 'both.code-workspace');
  writeFileSync(file, JSON.stringify({ folders: [{ path: project }, { path: library }] }));
  window = await editor.open(file);
  await window.page.setViewportSize({ width: 1280, height: 1100 });
  controls = new SharingControls(window);
  url = database().url;
});

test('Share Room refuses bad URLs, says what goes, and founds the room', async () => {
  await window.command('Quipu: New Conversation');
  await window.pick('project');
  await window.panel.send('say Before sharing.');
  await window.panel.reply('Before sharing.');
  fingerprint = (await Identity.load(editor.quipuHome)).home;
  expect(await controls.status.count()).toBe(0);

  await window.command('Quipu: Share Room...');
  await window.pick('project');
  await controls.answer('postgres://', `mysql://ann:${PASSWORD}@127.0.0.1/ledger`);
  expect(await controls.complaint('is not of the form')).not.toContain(PASSWORD);
  expect(await window.pickInput.getAttribute('type')).toBe('password');
  await controls.answer('postgres://', url.replace(PASSWORD, 'wrong'));
  await controls.complaint('refused the user name or the password');
  await answerShareRoom('workshop');

  const asked = await controls.dialog.innerText();
  expect(asked).toMatch(/whole history[^]*Messages and replies: \d+ records/);
  expect(asked).toMatch(/Anyone who can read[^]*does not use TLS[^]*you become its founder/);
  expect(asked).toContain(grouped(fingerprint));
  expect(await database().sql('SELECT hash FROM quipu.records')).toEqual([]);
  await window.screenshot('sharing confirmation');
  await controls.press('Share');
  await window.answer('project is shared', 'Copy My Fingerprint');
  await window.notified(`Copied your fingerprint: ${grouped(fingerprint)}`);
  await controls.statusIs('workshop: in sync');
  await window.clearNotifications();
});

test('the founder admits a newcomer by the whole fingerprint', async () => {
  const bob = await connect('Bob', 'workshop');
  await controls.statusIs('workshop: in sync, 1 asking to join');
  await window.screenshot('sharing newcomer');

  await window.answer('"Bob" asks to join', 'Admit...');
  await controls.answer('The whole fingerprint', bob.home.slice(0, 8));
  await controls.complaint('is not a whole fingerprint');
  await controls.answer('The whole fingerprint', '0'.repeat(32));
  await controls.complaint('may be an impostor');
  await controls.answer('The whole fingerprint', grouped(bob.home));
  await controls.answer('The member’s name', 'Bob');
  await window.pick('Human');
  await window.pick('Reads only');

  await until(() => bob.view.members.me.standing === 'member');
  await controls.statusIs('workshop: in sync');
  await window.clearNotifications();
  await controls.enlargeAgentList();
  await controls.memberRow('Bob').waitFor();
});

test('a member’s conversation arrives live, and each talks as the roster allows', async () => {
  const { panel } = window;
  const bob = await connect('Bob', 'workshop');
  const chat = await titledChat(bob, 'Fix the parser');
  await controls.openConversation('Fix the parser');

  await chat.send('say Looking at it.', 'run touch parser.txt', 'say The parser is fixed.');
  await panel.reply('Looking at it.');
  await panel.card('Waiting for Bob’s approval').waitFor();
  expect(await panel.button('Allow').count()).toBe(0);
  await window.screenshot('sharing member waits');
  await chat.settle(await chat.request(), 'allow');
  await panel.reply('The parser is fixed.');

  await panel.send('say Thanks from Ann.');
  await panel.reply('Thanks from Ann.');
  await window.screenshot('sharing talk');

  const [{ scope }] = bob.view.peers[0].agents[0].conversations;
  const talk = () => bob.room.run({ type: 'send', scope, text: 'say Hello from Bob.' });
  await expect(talk()).rejects.toThrow('has not let you talk');
  await window.openMenu(controls.memberRow('Bob'));
  await window.chooseInMenu('Change Member...');
  await window.pick('Talking');
  await window.pick('May talk');
  await until(() => bob.view.peers[0].whyReadOnly === undefined);
  await talk();
  await controls.openConversation('Before sharing');
  await panel.reply('Hello from Bob.');
  await window.clearNotifications();
});

test('work goes on while the database is away, and catches up by itself', async () => {
  const bob = await connect('Bob', 'workshop');
  const [{ scope }] = (await until(() => bob.view.peers?.[0]?.agents[0])).conversations;
  const annsChat = await Chat.watch(bob.room, scope);

  await server.stop();
  await window.panel.send('say Written offline.');
  await window.panel.reply('Written offline.');
  await controls.statusIs('workshop: offline, \\d+ waiting');
  // The first reason is a lost connection, and the menu keeps the one that it opens with.
  await controls.statusExplains('No database is listening');
  await window.command('Quipu: Show Sharing Status');
  await window.pickRows('No database is listening').waitFor();
  await window.screenshot('sharing offline');
  await window.pickRows('Change Database URL...').click();
  await controls.answer('postgres://', url);
  await controls.complaint('No database is listening');
  await window.pickInput.press('Escape');

  await server.start();
  await controls.statusIs('workshop: in sync');
  await synced(bob);
  await expect.poll(() => annsChat.story.join('\n')).toContain('say Written offline.');
});

test('a changed password is named, and a new URL puts it right', async () => {
  await database().sql(`ALTER ROLE quipu PASSWORD '${PASSWORD}-new'`);
  await database().killConnections();
  url = url.replace(PASSWORD, `${PASSWORD}-new`);

  await window.command('Quipu: Sync Now');
  expect(await window.notificationText('is not in sync')).toContain('refused the user name');
  await controls.statusIs('workshop: offline.*');
  await window.screenshot('sharing wrong password');

  await window.answer('is not in sync', 'Change Database URL...');
  await controls.answer('postgres://', url);
  await window.notified('now syncs through the new URL');
  await controls.statusIs('workshop: in sync');
  await window.clearNotifications();
});

test('a row that was altered in the database is reported', async () => {
  const bob = await connect('Bob', 'workshop');
  await ownerNotes(bob.room, 'The nesting limit is 8');
  await synced(bob);
  const { hash } = (await bob.entries()).findLast(({ verb }) => verb.startsWith('knowledge.'));
  // Bob would put the true record back.
  await bob.room.close();

  const forgery = `UPDATE quipu.records SET patch = '{"body":"Forged"}' WHERE hash = $1`;
  await database().sql(forgery, [hash]);
  await controls.statusIs('workshop: in sync, 1 warning');
  await window.answer('failed their checks', 'Show Report');
  const report = window.page.locator('.editor-instance .view-lines', { hasText: 'Refused' });
  await expect.poll(() => report.innerText()).toContain(hash);
  await window.screenshot('sharing report');

  await window.command('Quipu: Dismiss Sharing Warnings');
  await controls.statusIs('workshop: in sync');
  await window.command('View: Close Editor');
});

test('another folder joins a room, whose conversations are live and read-only', async () => {
  const { panel } = window;
  const cat = await connect('Cat', 'archive');
  const chat = await titledChat(cat, 'Sort the index');
  await chat.ask('say From before Ann came.');
  await synced(cat);

  await window.command('Quipu: Share Room...');
  await answerShareRoom('archive');
  expect(await controls.dialog.innerText()).toMatch(/Join "archive" and share library/);
  expect(await controls.dialog.innerText()).toContain(grouped(cat.home));
  await window.screenshot('sharing join');
  await controls.press('Join');
  await controls.statusIs('archive: waiting to be admitted');
  await window.notified('give the founder your fingerprint');
  await controls.openConversation('Sort the index');
  await panel.reply('From before Ann came.');

  await cat.room.run({ type: 'admitMember', home: fingerprint, name: ME });
  await window.notified('Cat has admitted you to "archive"');
  await window.clearNotifications();
  await chat.send('say Halfway through.', 'until sorted', 'say  Now it is sorted.');
  await panel.reply('Halfway through.');
  await panel.card('Read-only').getByText('Cat has not let you talk').waitFor();
  expect(await panel.composer.count()).toBe(0);
  expect(await panel.violations()).toEqual([]);
  await window.screenshot('sharing read-only');
  writeFileSync(cat.site.file('sorted'), '');
  await panel.reply('Now it is sorted.');

  await cat.room.run({ type: 'admitMember', home: fingerprint, canTalk: true });
  await panel.composer.waitFor();
});

test('a reloaded window syncs again, also through a holder that has no URL', async () => {
  const [bob, cat] = await Promise.all([connect('Bob', 'workshop'), connect('Cat', 'archive')]);
  const site = Object.assign(new Site(), { home: editor.quipuHome, folder: project });
  const holder = await site.join('server');
  const address = window.page.url();
  // In one step, the window might be back in time to hold the room itself.
  await window.page.goto('about:blank');
  await until(() => holder.isHolder && holder.view.sharing?.state === 'off');
  await window.load(address);

  await until(() => holder.view.sharing?.state === 'inSync');
  await holder.close();
  await ownerNotes(bob.room, 'After the holder left');
  await ownerNotes(cat.room, 'After the reload');

  await window.command('Quipu: Focus on Knowledge View');
  const notes = window.page.getByRole('tree', { name: 'Knowledge' });
  await notes.getByRole('treeitem', { name: /After the holder left.*Bob/ }).waitFor();
  await notes.getByRole('treeitem', { name: /After the reload.*Cat/ }).waitFor();
  await controls.enlargeAgentList();
});

test('the URL is in no agent, terminal, log or other file', async () => {
  await controls.openConversation('Before sharing');
  await window.panel.reply('Written offline.');
  await window.panel.send('run env > agent.txt', 'say Printed.');
  await window.panel.button('Allow').click();
  await window.panel.reply('Printed.');
  expect(readFileSync(path.join(project, 'agent.txt'), 'utf8')).toContain('QUIPU_HOME');

  const printed = path.join(project, 'terminal.txt');
  await window.command('Quipu: Show Ledger');
  await window.pick('project');
  await window.pickRows('Terminal').first().click();
  const terminal = window.page.locator('.terminal-wrapper.active .xterm-helper-textarea');
  await terminal.pressSequentially(`env > ../new.txt; mv ../new.txt '${printed}'\n`);
  await until(() => existsSync(printed));
  expect(readFileSync(printed, 'utf8')).toContain('QUIPU_HOME');

  const files = readdirSync(editor.root, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => path.join(entry.parentPath, entry.name));
  expect(files.map((file) => path.basename(file))).toContain('Quipu.log');
  expect(files.filter((file) => attempt(() => readFileSync(file).includes(PASSWORD)))).toEqual([]);
});

test('a removed member’s history stays readable, and sharing stops for one folder', async () => {
  const bob = await connect('Bob', 'workshop');
  await window.command('Quipu: Show Members');
  await window.pick('project');
  await window.pickRows(grouped(bob.home)).waitFor();
  await window.screenshot('sharing members');
  await window.pickRows(grouped(bob.home)).click();
  await window.pickRows('Remove...').click();
  await controls.press('Remove');
  await until(() => bob.view.members.me.standing === 'removed');
  await window.treeRows(/Former member/).waitFor();
  await controls.openConversation('Fix the parser');
  await window.panel.card('Read-only').getByText('Bob has been removed').waitFor();

  // Last, because the item then keeps the focus, and its tooltip covers the notifications.
  await controls.status.click();
  await window.pick('project');
  await window.pickRows('Stop Sharing...').click();
  expect(await controls.dialog.innerText()).toMatch(/stays in the database[^]*secret storage/);
  await window.screenshot('sharing stop');
  await controls.press('Stop Sharing');
  await controls.statusIs('archive: in sync');
});

/** A member's machine, which is on for one test and keeps its home for the next. */
async function connect(name: string, room: string): Promise<Peer> {
  const places = { home: editor.folder(`${name}/home`), folder: editor.folder(`${name}/work`) };
  const peer = await Peer.open(name, Object.assign(new Site(), places));
  await giveAccess(peer, { url, room });
  await synced(peer);
  return peer;
}

async function titledChat(peer: Peer, title: string): Promise<Chat> {
  const chat = await peer.chat();
  await peer.room.run({ type: 'rename', scope: chat.scope, title });
  return chat;
}

async function answerShareRoom(room: string): Promise<void> {
  await controls.answer('postgres://', url);
  await controls.answer('The shared room’s name', room);
  await controls.answer('Your name', ME);
}
