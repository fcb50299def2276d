import { execFileSync } from 'node:child_process';
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import type { Locator } from 'playwright-core';
import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { readAll } from '../../src/ledger/reader';
import { openSqliteStore } from '../../src/ledger/sqlite/sqlite-store';
import type { RoomClient } from '../../src/room/client';
import { roomStorage } from '../../src/room/home';
import { joinRoom } from '../../src/room/remote/shared-room';
import { AgentForm } from '../support/editor/agent-form';
import { inRoom, roomOptions } from '../support/editor/agent-list';
import { useEditor } from '../support/editor/editor';
import type { Panel } from '../support/editor/panel';
import { PATIENCE, type Workbench } from '../support/editor/workbench';
import { put } from '../support/files';
import { Chat, viewOf } from '../support/room';
import { DIST } from '../support/sandbox';
import { scriptedServer } from '../support/scripted-agent';
import { Member } from '../support/team';

const ADA = '  const limit = 8;\n';
const BO = '  const limit = options.depth ?? 16;\n';
const FILES = ['parser.js', 'lexer.js', 'printer.js', 'late.js', 'one.js', 'two.js'];

const editor = useEditor(() => ({ settings }));
const settings = {
  'quipu.agentServers': { scripted: scriptedServer(editor.folder('agent')) },
  'quipu.permissions': { preset: 'bypass' },
  'quipu.finishNotifications': false,
  'files.autoSave': 'afterDelay',
  // With a second or less, a tab never shows that it is unsaved.
  'files.autoSaveDelay': 1100,
};
const folder = editor.folder(
  'project',
  Object.fromEntries(FILES.map((name) => [name, source('  const limit = 4;\n')])),
);
const scopes: string[] = [];
let window: Workbench;
let panel: Panel;
let card: Locator;
/** The window's room, as another process sees it. */
let room: RoomClient;

function source(middle: string): string {
  return `export function parse(text, options) {\n${middle}  return read(text, limit);\n}\n`;
}

function read(name: string): string {
  return readFileSync(path.join(folder, name), 'utf8');
}

/** Ada and Bo both read the files, and then each rewrites the same line. */
async function clash(client: RoomClient, ...names: string[]): Promise<void> {
  const [ada, bo] = await Promise.all(scopes.map((scope) => Chat.watch(client, scope)));
  const reads = names.map((name) => `read ${name}`);
  const writes = (line: string) => names.map((name) => put(name, source(line)));
  const turns = [
    [ada, reads],
    [bo, reads],
    [ada, writes(ADA)],
    [bo, writes(BO)],
  ] as const;
  for (const [chat, steps] of turns) {
    const turn = await chat.send(...steps);
    await vi.waitUntil(() => chat.endings.some((ending) => ending.turn === turn), PATIENCE);
  }
}

function draftsOf(name: string): string[] {
  const conflict = viewOf(room).conflicts.find((each) => each.path === name);
  return conflict.drafts.map(({ text }) => text);
}

async function rulingsOn(name: string) {
  const { log } = roomOptions(editor, folder);
  const directory = path.join(roomStorage(editor.quipuHome, folder), 'ledger');
  const store = await openSqliteStore({ directory, dist: DIST, readOnly: true, log });
  try {
    return await readAll(store, { artifacts: [`file:${name}`], verbs: ['merge.resolve'] });
  } finally {
    await store.close();
  }
}

async function expectResolved(name: string, line: string): Promise<void> {
  await expect.poll(() => read(name)).toBe(source(line));
  await expect.poll(() => rulingsOn(name)).toMatchObject([{ role: 'owner' }]);
  await card.filter({ hasText: name }).waitFor({ state: 'hidden' });
}

function resolutionEditor(): Locator {
  return window.page.locator('.monaco-editor[data-uri^="quipu-resolution"]');
}

/** Resolves once Auto Save has saved it. */
async function typeResolution(text: string): Promise<void> {
  await resolutionEditor().locator('.view-line').first().click();
  await window.page.keyboard.press('ControlOrMeta+A');
  await window.page.keyboard.insertText(text);
  await window.dirtyTabs().waitFor({ state: 'hidden' });
}

beforeAll(async () => {
  execFileSync('git', ['init', '--quiet'], { cwd: folder, env: editor.env });
  await inRoom(editor, folder, async (first) => {
    for (const name of ['Ada', 'Bo']) {
      const { id: agent } = await Member.add(first, name);
      scopes.push((await first.run({ type: 'newConversation', agent })).scope);
    }
    await clash(first, 'parser.js');
  });
  window = await editor.open(folder);
  panel = window.panel;
  card = panel.card('Conflict');
  await window.command('Quipu: Show Conversation');
  await card.waitFor();
});

afterAll(() => room?.close());

test('the card outlives a reload, compares the drafts and takes one', async () => {
  await window.reload();
  await card.waitFor();
  room = await joinRoom(roomOptions(editor, folder), 'command');
  const [a, b] = draftsOf('parser.js');
  const shown = await card.getByRole('figure').allInnerTexts();
  expect(shown[0]).toMatch(/^A\s+(Ada|Bo)\s+in the file for now/);
  expect([shown[0].includes(a.trim()), shown[1].includes(b.trim())]).toEqual([true, true]);
  await window.page.locator('.statusbar-item', { hasText: '1 conflict waiting' }).waitFor();

  await panel.button('Compare B').click();
  await window.tabs(/parser.js: A \(\w+\) ↔ B/).waitFor();
  await window.command('View: Close All Editors');

  await panel.button('Take B').press('Enter');
  await expectResolved('parser.js', b);
  await panel.caretFor('Bo');

  await window.openNotificationCentre();
  await window.answer('2 drafts of parser.js:2', 'Take A');
  await window.notified('The conflict at parser.js:2 is settled');
  expect(read('parser.js')).toBe(source(b));
  await window.clearNotifications();
});

test('a new conflict leaves the keyboard alone, and its notification resolves it', async () => {
  await panel.composer.click();
  await clash(room, 'lexer.js');
  await card.waitFor();
  await panel.caretFor('Bo');
  const [a] = draftsOf('lexer.js');
  await window.notified('2 drafts of lexer.js:2');
  await window.screenshot('conflict notification');

  await window.openNotificationCentre();
  await window.answer('2 drafts of lexer.js:2', 'Take A');
  await expectResolved('lexer.js', a);
  expect(await window.notifications('lexer.js').count()).toBe(0);
  await window.clearNotifications();
});

test('the owner’s own text resolves it when they save, and not when Auto Save does', async () => {
  await clash(room, 'printer.js');
  await panel.button('Write my own').click();
  await resolutionEditor().getByText('const limit').waitFor();
  await window.tabs('Drafts of printer.js').waitFor();
  await window.page.locator('.statusbar-item', { hasText: 'JavaScript' }).waitFor();

  await typeResolution('let limit = 12; // größer');
  await window.screenshot('conflict own text');
  expect(await rulingsOn('printer.js')).toEqual([]);

  await resolutionEditor().getByText('Save to resolve printer.js:2').click();
  await expectResolved('printer.js', 'let limit = 12; // größer\n');
  await expect.poll(() => window.tabs('printer.js').count()).toBe(0);
  await window.clearNotifications();
});

test('a text for a conflict that was settled meanwhile is refused, and kept', async () => {
  await clash(room, 'late.js');
  await panel.button('Write my own').click();
  await typeResolution('too_late');
  const [a] = draftsOf('late.js');
  await panel.button('Take A').click();
  await expectResolved('late.js', a);

  await resolutionEditor().getByText('too_late').click();
  await window.page.keyboard.press('ControlOrMeta+S');
  await window.notified(/Failed to save.*has been resolved/);
  expect(await resolutionEditor().innerText()).toContain('too_late');
  expect(read('late.js')).toBe(source(a));
  await window.answer('Failed to save', 'Revert');
  await window.command('View: Close All Editors');
  await window.clearNotifications();
});

test('several share a card and a notification, and a command lists them', async () => {
  await clash(room, 'one.js', 'two.js');
  await card.getByText('1 of 2').waitFor();
  await panel.button('Next conflict').click();
  await card.getByText('two.js:2').waitFor();
  await window.notified('Drafts conflict in several places');
  await window.screenshot('conflicts');

  const [, b] = draftsOf('two.js');
  await window.command('Quipu: Resolve Conflict...');
  await window.pick('two.js:2');
  await window.pick('Take B');
  await expectResolved('two.js', b);
  await card.getByText('one.js:2').waitFor();
  await window.clearNotifications();
});

test('rows show what a command changed, and both texts of a draft', async () => {
  await panel.send('run mv late.js early.js && seq 7 | split -l 1 - part');
  const files = panel.frame.getByRole('list', { name: 'Changed files' }).last();
  await panel.button('3 more files').click();
  await files.getByText('late.js → early.js').waitFor();
  await expect.poll(() => files.getByRole('listitem').count()).toBe(8);
  expect(await files.innerText()).toContain('probably created partag');
  await panel.button('Review changes (8 files)').waitFor();

  await panel.button('Draft held in a conflict at one.js:2').press('Enter');
  const note = panel.frame.getByRole('note', { name: 'Draft held in a conflict at one.js:2' });
  await note.getByRole('figure', { name: 'Ada wrote' }).getByText(ADA.trim()).waitFor();
  await note.getByRole('figure', { name: 'The agent wrote' }).getByText(BO.trim()).waitFor();
  expect(await window.reviewLooks('conflict')).toEqual([]);

  await panel.button('Review partag').click();
  await window.tabs('partag').waitFor();
  await window.screenshot('conflict review');
});

test('a resolution waits for git, and says so', async () => {
  const mergeHead = path.join(folder, '.git', 'MERGE_HEAD');
  const [a, b] = draftsOf('one.js');
  writeFileSync(mergeHead, '');
  await panel.button('Take B').click();
  await window.notified('one.js cannot be written yet. Git is in the middle');
  expect(read('one.js')).toBe(source(a));

  rmSync(mergeHead);
  await expectResolved('one.js', b);
});

test('a branch switch under another agent is told, with the offer of a worktree', async () => {
  const git = 'git -c user.name=Test -c user.email=test@example.test';
  const [ada, bo] = await Promise.all(scopes.map((scope) => Chat.watch(room, scope)));
  await ada.ask(`run ${git} add parser.js && ${git} commit -qm Begin`);
  await window.clearNotifications();
  await bo.send('say Working.', 'until ../never');
  await expect.poll(() => bo.story).toContain('reply: Working.');
  await ada.ask(`run git checkout -qb other`);

  await window.notified(/Ada has switched project from \w+ to other.*while Bo is at work there/);
  await window.screenshot('branch switch');
  await window.answer('Ada has switched', 'Fork Bo into a Worktree...');
  const form = await AgentForm.titled(window, 'Fork Bo');
  expect(await form.field('Work in a new git worktree').isChecked()).toBe(true);
  await window.screenshot('fork into a worktree');
});
