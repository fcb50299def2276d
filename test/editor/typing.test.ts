import { existsSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { beforeAll, beforeEach, expect, test, vi } from 'vitest';
import { readAll } from '../../src/ledger/reader';
import { openSqliteStore } from '../../src/ledger/sqlite/sqlite-store';
import { roomStorage } from '../../src/room/home';
import { useEditor } from '../support/editor/editor';
import { PATIENCE, type Workbench } from '../support/editor/workbench';
import { lines, put, replace } from '../support/files';
import { DIST } from '../support/sandbox';
import { promptsSeen, scriptedServer } from '../support/scripted-agent';

const BASE = lines('one two three four five');
const NEWER = 'The content of the file is newer';

const editor = useEditor(() => ({ settings }));
const agentState = editor.folder('agent');
const settings = {
  'quipu.defaultAgentType': 'scripted',
  'quipu.agentServers': { scripted: scriptedServer(agentState) },
  'quipu.permissions': { preset: 'bypass' },
  'editor.quickSuggestions': { other: 'off' },
  'files.autoSave': 'off',
  '[bat]': { 'files.encoding': 'windows1252' },
  '[ini]': { 'files.autoSave': 'afterDelay', 'files.autoSaveDelay': 100 },
  'files.trimTrailingWhitespace': true,
};
const folder = editor.folder('project', {
  'early.txt': BASE,
  'apart.txt': BASE,
  'same.txt': BASE,
  'busy.txt': BASE,
  'auto.ini': BASE,
  'trimmed.txt': BASE,
  'marked.txt': '\ufeffone\r\ntwo\r\nthree\r\n',
  'target.txt': BASE,
  'during.txt': BASE,
  'outside.txt': BASE,
  'deleted.txt': BASE,
  'dropped.txt': BASE,
});
let window: Workbench;
let turns = 0;

function read(name: string, encoding: BufferEncoding = 'utf8'): string {
  const file = path.join(folder, name);
  return existsSync(file) ? readFileSync(file, encoding) : '';
}

/** Has the agent take these steps, and waits until it has. */
async function agentDoes(...steps: string[]): Promise<void> {
  const done = `Turn ${++turns} is done.`;
  await window.panel.send(...steps, `say ${done}`);
  await window.panel.reply(done);
  await window.panel.idle();
}

/** Types at the end of the line of the open editor that has this text. */
async function typeAfter(line: string, text: string): Promise<void> {
  await window.page.locator('.editor-instance .view-line', { hasText: line }).click();
  await window.page.keyboard.press('End');
  await window.page.keyboard.type(text);
}

/** The editor draws its lines in any order. */
function shownText(): Promise<string> {
  return window.page.locator('.editor-instance .view-line').evaluateAll((rows) =>
    rows
      .sort((a, b) => a.getBoundingClientRect().top - b.getBoundingClientRect().top)
      .map((row) => row.textContent.replaceAll('\u00a0', ' '))
      .join('\n'),
  );
}

/** A save that VS Code refuses leaves its tab dirty. */
async function save(command = 'File: Save'): Promise<void> {
  await window.command(command);
  await expect.poll(() => window.dirtyTabs().count()).toBe(0);
}

/** Who made each edit of a file, and how. A run of the same counts once. */
async function editsOf(name: string): Promise<string[]> {
  const directory = path.join(roomStorage(editor.quipuHome, folder), 'ledger');
  const log = { info: () => {}, trace: () => {}, warn: () => {} };
  const store = await openSqliteStore({ directory, dist: DIST, readOnly: true, log });
  const records = await readAll(store, { artifacts: [`file:${name}`] }).finally(() =>
    store.close(),
  );
  return records
    .filter((record) => record.verb === 'workspace.edit')
    .filter(({ patch }) => patch.source !== 'baseline')
    .map(({ role, patch }) => `${role} ${patch.source}`)
    .filter((edit, index, all) => edit !== all[index - 1]);
}

beforeAll(async () => {
  writeFileSync(path.join(folder, 'legacy.bat'), lines('café two three'), 'latin1');
  symlinkSync('target.txt', path.join(folder, 'link.txt'));
  window = await editor.open(folder);
});

beforeEach(() => window.clearNotifications());

test('typing from before the room opened is merged', async () => {
  await window.openFile('early.txt');
  await typeAfter('five', '-typed');
  await window.newConversation();
  await agentDoes(replace('early.txt', 'one', 'agent'));

  await expect.poll(shownText).toBe(lines('agent two three four five-typed'));
  await save();
});

test('unsaved typing and a rewrite from a stale read both survive', async () => {
  await agentDoes('read apart.txt');
  await window.openFile('apart.txt');
  await typeAfter('two', '-saved');
  await save();
  await expect.poll(() => editsOf('apart.txt')).toEqual(['owner saved']);

  const go = path.join(editor.root, 'go');
  await window.panel.send(`until ${go}`, put('apart.txt', lines('zero one two three four FIVE')));
  await typeAfter('three', '-typed');
  writeFileSync(go, '');
  await expect.poll(shownText).toBe(lines('zero one two-saved three-typed four FIVE'));
  expect(await window.dirtyTabs().count()).toBe(1);

  // The cursor is where it was, and undo takes back what came last.
  await window.page.keyboard.type('-undone');
  await window.page.keyboard.press('ControlOrMeta+Z');
  await window.page.keyboard.type('-on');
  await save();
  expect(read('apart.txt')).toBe(lines('zero one two-saved three-typed-on four FIVE'));
  await expect
    .poll(() => editsOf('apart.txt'))
    .toEqual(['owner saved', 'agent tool', 'owner typed', 'owner saved']);
  expect(await window.notifications().count()).toBe(0);
});

test('on the same line the owner wins, and both are told', async () => {
  const notice = /🔁 .+ was overridden by you at same\.txt:3\./;
  await window.openFile('same.txt');
  await typeAfter('three', '-mine');
  await agentDoes(put('same.txt', lines('ONE two theirs four five')));
  await expect.poll(shownText).toBe(lines('ONE two three-mine four five'));
  await save();
  expect(read('same.txt')).toBe(lines('ONE two three-mine four five'));

  await agentDoes();
  expect(promptsSeen(agentState).at(-1).blocks.join('\n')).toMatch(/theirs\\n.*three-mine\\n/);

  await window.openNotificationCentre();
  await expect.poll(() => window.notifications(notice).count()).toBe(1);
  await window.screenshot('override notice');
  await window.answer(notice, 'Compare');
  const diff = window.page.locator('.monaco-diff-editor');
  await diff.getByText('theirs').first().waitFor();
  await diff.getByText('three-mine').first().waitFor();
  await window.screenshot('override diff');
  await window.command('View: Close Editor');
});

test.each([
  ['by hand', 'busy.txt'],
  ['automatically', 'auto.ini'],
])('no keystroke is lost or doubled through many edits, saved %s', async (_how, name) => {
  const rounds = [1, 2, 3, 4, 5];
  const gate = (round: number) => path.join(editor.root, `${name}-${round}`);
  await window.openFile(name);
  await window.panel.send(
    ...rounds.flatMap((round) => [
      `until ${gate(round)}`,
      replace(name, 'two\n', `agent${round}\ntwo\n`),
    ]),
  );
  await typeAfter('four', '-');
  let typed = 'four-';
  for (const round of rounds) {
    writeFileSync(gate(round), '');
    await vi.waitUntil(async () => {
      const key = String(typed.length % 10);
      await window.page.keyboard.type(key);
      typed += key;
      return read(name).includes(`agent${round}`);
    }, PATIENCE);
  }

  const whole = lines(`one agent1 agent2 agent3 agent4 agent5 two three ${typed} five`);
  await expect.poll(shownText).toBe(whole);
  await (name === 'busy.txt' ? save() : expect.poll(() => window.dirtyTabs().count()).toBe(0));
  await expect.poll(() => read(name)).toBe(whole);
  expect(await window.notifications().count()).toBe(0);
});

test('Save All keeps encodings, follows links and trims, in background tabs too', async () => {
  const typing = [
    ['marked.txt', 'three', '-é'],
    ['legacy.bat', 'three', '-é'],
    ['link.txt', 'five', '-typed'],
    ['trimmed.txt', 'five', '-typed  '],
  ];
  for (const [name, line, text] of typing) {
    await window.openFile(name);
    await typeAfter(line, text);
  }
  await agentDoes(
    replace('marked.txt', 'one', 'first'),
    replace('legacy.bat', 'two', 'second'),
    replace('target.txt', 'one', 'first'),
    replace('trimmed.txt', 'one', 'first'),
  );
  await expect.poll(shownText).toContain('first');
  await save('File: Save All Files');

  expect(read('marked.txt')).toBe('\ufefffirst\r\ntwo\r\nthree-é\r\n');
  expect(read('legacy.bat', 'latin1')).toBe(lines('café second three-é'));
  expect(read('target.txt')).toBe(lines('first two three four five-typed'));
  expect(read('trimmed.txt')).toBe(lines('first two three four five-typed'));
});

test('typing during a save’s write is still unsaved, and gets an agent’s edit', async () => {
  await window.openFile('during.txt');
  await typeAfter('three', '-saved');
  await editor.whileFilesPause(async () => {
    await window.page.keyboard.press('ControlOrMeta+S');
    // By the end of a turn, the save has had its answer from Quipu, and waits only to be written.
    await agentDoes();
    await typeAfter('five', '-late');
  });
  await expect.poll(() => read('during.txt')).toContain('three-saved');
  await agentDoes(replace('during.txt', 'one', 'agent'));

  await expect.poll(shownText).toBe(lines('agent two three-saved four five-late'));
  await save();
  expect(read('during.txt')).toBe(lines('agent two three-saved four five-late'));
});

test('an outside edit after a merge still gets VS Code’s own question', async () => {
  await window.openFile('outside.txt');
  await typeAfter('five', '-typed');
  await agentDoes(replace('outside.txt', 'one', 'agent'));
  await expect.poll(shownText).toContain('agent');
  writeFileSync(path.join(folder, 'outside.txt'), lines('from another program'));
  await window.command('File: Save');

  await window.notified(NEWER);
  expect(read('outside.txt')).toBe(lines('from another program'));
  await window.answer(NEWER, 'Overwrite');
  await expect.poll(() => window.dirtyTabs().count()).toBe(0);
  await expect.poll(async () => (await editsOf('outside.txt')).at(-1)).toBe('owner saved');
  expect(read('outside.txt')).toBe(lines('agent two three four five-typed'));
});

test('a file that an agent deletes under the typing comes back', async () => {
  await window.openFile('deleted.txt');
  await typeAfter('five', '-typed');
  await agentDoes('run rm deleted.txt');

  await expect.poll(() => read('deleted.txt')).toBe(lines('one two three four five-typed'));
  await save();
  await window.openNotificationCentre();
  await window.notified('overridden by you at deleted.txt');
});

test('closing without saving drops only what was typed since the merge', async () => {
  await window.openFile('dropped.txt');
  await typeAfter('five', '-merged');
  await agentDoes(replace('dropped.txt', 'one', 'agent'));
  await expect.poll(shownText).toContain('agent');
  await typeAfter('three', '-dropped');
  await window.command('View: Revert and Close Editor');
  await window.tabs('dropped.txt').waitFor({ state: 'detached' });
  await agentDoes(replace('dropped.txt', 'two', 'again'));

  expect(read('dropped.txt')).toBe(lines('agent again three four five-merged'));
  expect(await window.tabs('dropped.txt').count()).toBe(0);
});
