import { execFileSync } from 'node:child_process';
import type { Locator } from 'playwright-core';
import { beforeAll, expect, test, vi } from 'vitest';
import { useEditor } from '../support/editor/editor';
import type { Panel } from '../support/editor/panel';
import { ATTEMPT } from '../support/editor/patience';
import { PATIENCE, type Workbench } from '../support/editor/workbench';
import { promptsSeen, scriptedServer } from '../support/scripted-agent';

const MALFORMED = 'Entry 4 of quipu.prompts needs a "text" that is a string.';
const FACTS = 'agent.name agent.id agent.type folder folder.name workspace branch date'.split(' ');

const editor = useEditor(() => ({
  settings: {
    'quipu.defaultAgentType': 'scripted',
    'quipu.agentServers': { scripted: scriptedServer(state, '--controls') },
    'quipu.prompts': [
      { name: 'Explain', text: 'Explain this error: {{clipboard}}' },
      { name: 'Facts', text: FACTS.map((name) => `{{${name}}}`).join('\n') },
      { name: 'Review carefully', text: 'Mind the \\{{date}} and {{typo}}.' },
      { name: 'Unfinished' },
    ],
    'files.autoSave': 'off',
  },
}));
const state = editor.folder('agent');
const project = editor.folder('project', {
  '.vscode/settings.json': JSON.stringify({ 'quipu.prompts': [{ name: 'Planted', text: 'No.' }] }),
});
let window: Workbench;
let panel: Panel;

beforeAll(async () => {
  execFileSync('git', ['init', '-q', '-b', 'fix/login'], { cwd: project, env: editor.env });
  window = await editor.open(project);
  panel = window.panel;
  await window.page.context().grantPermissions(['clipboard-read', 'clipboard-write']);
  await window.newConversation();
});

test("the button lists the user's own prompts, and Escape changes nothing", async () => {
  await panel.composer.fill('Untouched');
  await panel.button('Insert Prompt').click();
  await lists('Explain', 'Facts', 'Review carefully', 'Manage Prompts...');
  await panel.frame.getByText(MALFORMED).waitFor();
  expect(await panel.violations()).toEqual([]);
  await window.screenshot('prompts list');

  await search().fill('mind');
  await lists('Review carefully', 'Manage Prompts...');
  await search().dispatchEvent('keydown', { key: 'Enter', isComposing: true });
  await search().press('Escape');
  await window.page.keyboard.type('!');
  await holds('Untouched!');
});

test('the key opens the list, and the prompt replaces the selection', async () => {
  const { keyboard } = window.page;
  await panel.composer.fill('Before THIS after');
  await panel.composer.evaluate((box) => box.setSelectionRange(7, 11));
  // The key is bound once the editor has heard that the box has the focus, and nothing shows that.
  await vi.waitFor(async () => {
    await keyboard.press('ControlOrMeta+Alt+I');
    await search().waitFor(ATTEMPT);
  }, PATIENCE);
  await lists('Explain', 'Facts', 'Review carefully', 'Manage Prompts...');
  for (const key of ['ArrowDown', 'ArrowDown', 'ArrowDown', 'ArrowUp', 'Enter']) {
    await keyboard.press(key);
  }
  await holds('Before Mind the {{date}} and {{typo}}. after');
  await keyboard.press('ControlOrMeta+Z');
  await holds('Before THIS after');
  expect(promptsSeen(state)).toEqual([]);
});

test('the clipboard is read when the prompt is chosen, and is not expanded', async () => {
  await panel.composer.fill('Please. ');
  await copy('too early');
  await panel.button('Insert Prompt').click();
  await lists('Explain', 'Facts', 'Review carefully', 'Manage Prompts...');
  await copy('Unexpected {{date}}');
  await search().press('Enter');
  await holds('Please. Explain this error: Unexpected {{date}}');
});

test('"/" lists commands and prompts, whose variables are those of the agent', async () => {
  await panel.composer.fill('/rev');
  await lists('/review', 'Review carefully');
  await window.screenshot('prompts slash');
  await panel.composer.fill('/facts');
  await panel.composer.press('Enter');
  await expect.poll(() => panel.composer.inputValue(), PATIENCE).toContain('fix/login');
  expect(promptsSeen(state)).toEqual([]);

  await panel.composer.press('Enter');
  const { blocks } = await vi.waitUntil(() => promptsSeen(state)[0], PATIENCE);
  expect(blocks[0]?.split('\n')).toEqual([
    'scripted',
    expect.stringMatching(/^scripted-\w+$/),
    'scripted',
    project,
    'project',
    'project',
    'fix/login',
    expect.stringMatching(/^\d{4}-\d\d-\d\d$/),
  ]);
});

test('a prompt is written in an editor, which warns of unknown variables', async () => {
  await window.command('Quipu: Manage Prompts...');
  await window.pickRows('Not a variable: typo').waitFor();
  await window.screenshot('prompts manage');
  await window.pick('New Prompt…');
  await name('Ship it/now');
  await writeInEditor('Ship it now.md', 'Ship {{brnch}}\nto {{folder.name}}');
  await window.page.locator('.squiggly-warning').waitFor({ state: 'attached' });
  await window.screenshot('prompts editor');
  await save();
  expect(await inserted('Ship it/now')).toBe('Ship {{brnch}}\nto project');
});

test('a prompt is edited and renamed', async () => {
  await manage('Explain', 'Edit Text');
  await window.page.locator('.view-line', { hasText: 'error' }).waitFor();
  await writeInEditor('Explain.md', 'Why?');
  await save();
  await manage('Explain', 'Rename…');
  await name('Ask why');
  expect(await inserted('Ask why')).toBe('Why?');
});

test('deleting keeps a malformed entry, and an empty library offers to manage it', async () => {
  for (const prompt of ['Ask why', 'Facts', 'Review carefully', 'Ship it/now']) {
    await manage(prompt, 'Delete…');
    await window.page.getByRole('dialog').getByRole('button', { name: 'Delete' }).click();
  }
  await vi.waitFor(async () => {
    await panel.composer.click();
    await panel.button('Insert Prompt').click();
    await panel.frame.getByText('You have no saved prompts.').waitFor({ timeout: 2000 });
  }, PATIENCE);
  await search().press('Enter');
  await window.pickRows('New Prompt').waitFor();
  await expect
    .poll(() => window.pickRows().allInnerTexts())
    .toEqual([
      expect.stringContaining('New Prompt'),
      expect.stringContaining('Entry 1 of quipu.prompts needs a "text"'),
    ]);
});

function search(): Locator {
  return panel.frame.getByRole('combobox', { name: 'Search prompts' });
}

async function lists(...labels: string[]): Promise<void> {
  const listed = () => panel.frame.locator('.option-label').allInnerTexts();
  await vi.waitFor(async () => expect(await listed()).toEqual(labels), PATIENCE);
}

async function holds(text: string): Promise<void> {
  await vi.waitFor(async () => expect(await panel.composer.inputValue()).toBe(text), PATIENCE);
}

async function copy(text: string): Promise<void> {
  await window.page.evaluate(`navigator.clipboard.writeText(${JSON.stringify(text)})`);
}

async function manage(prompt: string, action: string): Promise<void> {
  await window.command('Quipu: Manage Prompts...');
  await window.pick(prompt);
  await window.pick(action);
}

async function name(text: string): Promise<void> {
  await window.page.getByText('The name that the prompt is listed by').first().waitFor();
  await window.pickInput.fill(text);
  await window.pickInput.press('Enter');
}

async function writeInEditor(tab: string, text: string): Promise<void> {
  await window.page.getByRole('tab', { name: tab }).waitFor();
  await window.page.locator('.editor-instance .view-lines').click();
  await window.page.keyboard.press('ControlOrMeta+A');
  await window.page.keyboard.insertText(text);
  await window.dirtyTabs().waitFor();
}

async function save(): Promise<void> {
  await window.command('File: Save');
  await window.dirtyTabs().waitFor({ state: 'hidden' });
  await window.command('View: Close Editor');
}

/** What the prompt puts in an empty message box, once the setting has it. */
async function inserted(prompt: string): Promise<string> {
  await vi.waitFor(async () => {
    await panel.composer.clear();
    await panel.button('Insert Prompt').click();
    await panel.frame.getByRole('option', { name: prompt }).click({ timeout: 2000 });
  }, PATIENCE);
  return vi.waitUntil(() => panel.composer.inputValue(), PATIENCE);
}
