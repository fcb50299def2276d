import { execSync } from 'node:child_process';
import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import type { Locator } from 'playwright-core';
import { beforeAll, describe, expect, test } from 'vitest';
import { useEditor } from '../support/editor/editor';
import { pressInRow } from '../support/editor/trees';
import { PATIENCE, type Workbench } from '../support/editor/workbench';
import { knot, profile } from '../support/rig';
import { promptsSeen, scriptedServer } from '../support/scripted-agent';

const TIE_OFF = 'rig/tie-offs/main-loom/tie-off-check.md';
const RUN_TAB = 'order triggered by';
const TRAP = 'No [ink](command:workbench.action.quit) left';

const editor = useEditor(() => ({
  settings: {
    'quipu.defaultAgentType': 'scripted',
    'quipu.agentServers': { scripted: scriptedServer(editor.folder('agent')) },
    'quipu.rig.retrySeconds': 0,
    // So long that only leaving the file or saving it by hand ends the wait.
    'quipu.rig.pauseSeconds': 59,
    'explorer.autoRevealExclude': { '**/rig': true },
    'files.autoSave': 'afterDelay',
    // With a second or less, a tab never shows that it is unsaved.
    'files.autoSaveDelay': 1100,
  },
}));
let window: Workbench;
let project: string;

beforeAll(async () => {
  project = editor.folder('bistro', { 'menus/lunch.md': 'Soup\n', 'orders/ink.md': 'Blue\n' });
  sh('git init -q -b main && git config user.name Test && git config user.email t@example.test');
  sh('git add . && git commit -qm Begin');
  window = await editor.open(project);
  await window.setSideBarWidth(420);
});

function sh(command: string): string {
  return execSync(command, { cwd: project, env: editor.env, encoding: 'utf8' });
}

function read(name: string): string {
  const file = path.join(project, name);
  return existsSync(file) ? readFileSync(file, 'utf8') : '';
}

function header(title: string): Locator {
  return window.page.locator('.sidebar .pane-header', { hasText: new RegExp(`^${title}`, 'i') });
}

/** A tree draws only the rows that fit. */
async function enlargeView(): Promise<void> {
  const { mouse } = window.page;
  const { x = 0, y = 0 } = (await header('Rig').boundingBox()) ?? {};
  await mouse.move(x + 200, y);
  await mouse.down();
  await mouse.move(x + 200, 330, { steps: 4 });
  await mouse.up();
}

function row(label: RegExp): Locator {
  return window.page.locator('.sidebar .customview-tree').getByRole('treeitem', { name: label });
}

function press(label: RegExp, button: string): Promise<void> {
  return pressInRow(row(label).first(), button);
}

async function badge(name: string, state: string): Promise<void> {
  const labels = window.page.locator('.explorer-folders-view .monaco-icon-label');
  await labels
    .and(window.page.locator(`[aria-label*="${name}"][aria-label*="Rig: ${state}"]`))
    .waitFor();
}

async function agree(button: string): Promise<string> {
  const dialog = window.page.locator('.monaco-dialog-box');
  const text = await dialog.innerText();
  await dialog.getByRole('button', { name: button, exact: true }).click();
  return text;
}

async function typeInMenu(text: string): Promise<void> {
  await window.page.locator('.editor-instance .view-lines').first().click();
  await window.page.keyboard.press('ControlOrMeta+End');
  await window.page.keyboard.type(text);
  await expect.poll(() => read('menus/lunch.md'), PATIENCE).toContain(text);
  // Until then VS Code takes a save by hand for the one that it is making, and tells no extension.
  await window.dirtyTabs().waitFor({ state: 'hidden' });
}

// Each test goes on from the one before.
describe('a rig in the editor', () => {
  test('shows once its folder is there, and runs nothing until it is enabled', async () => {
    await window.openFile('lunch.md');
    expect(await header('Rig').count()).toBe(0);
    editor.folder('bistro', {
      ...profile(),
      ...profile({ tools: 'Read, Edit' }, 'writer'),
      ...knot('check', 'menus', ['until ../go', 'write prices.txt soup 6', 'say Prices agree.'], {
        'agent-profile-ref': 'writer',
      }),
      ...knot('order', 'orders', ['run touch ../ordered', 'say Ordered.']),
    });

    await window.notified('runs nothing until you enable it');
    await window.command('Explorer: Focus on Rig View');
    await enlargeView();
    await row(/^rig, not enabled/).waitFor();
    await window.clickInTree(row(/^Enable this rig/));
    const consent = await agree('Enable');
    expect(consent).toContain('Folders: menus, orders');
    expect(consent).toContain('without asking: Edit, Read');

    await window.answer('rig/.gitignore', 'Add');
    await expect.poll(() => read('rig/.gitignore'), PATIENCE).toContain('/state.json\n');
    await row(/^rig, watching/).waitFor();
    await window.clearNotifications();
  });

  test('typing that auto-save writes gives one run, a tie-off and a commit', async () => {
    await typeInMenu('Bread');
    await typeInMenu(' and butter');
    await typeInMenu(' and jam');
    expect(promptsSeen(editor.folder('agent'))).toEqual([]);
    await window.page.keyboard.press('ControlOrMeta+S');

    await row(/^lunch.md, check · running/).waitFor();
    await badge('lunch.md', 'running');
    writeFileSync(path.join(editor.root, 'go'), '');
    await badge('lunch.md', 'done');

    await row(new RegExp(`^lunch.md, check · ${sh('git rev-parse HEAD').slice(0, 7)}`)).waitFor();
    expect(sh('git show --name-only --format=%s')).toBe(
      `knot: check — processed lunch.md (Modified)\n\nprices.txt\n${TIE_OFF}\n`,
    );
    expect(promptsSeen(editor.folder('agent'))).toHaveLength(1);
    await press(/^check, completed/, 'Open Tie-off');
    await window.page.locator('.editor-instance .view-line', { hasText: /Prices.agree/ }).waitFor();
    expect(await window.notifications().count()).toBe(0);
  });

  test('a run opens in the panel, where its changes can be reviewed', async () => {
    await window.clickInTree(row(/^lunch.md, check/));
    await window.panel.reply('Prices agree.');
    expect(await header('Conversation').innerText()).toContain('Modified on lunch.md');
    await window.screenshot('rig panel');

    await window.panel.button('Review changes (1 file)').click();
    await window.treeRows('prices.txt').waitFor();
    await window.command('Quipu: Close Review');
    await window.command('View: Close All Editors');
    await window.command('Explorer: Focus on Rig View');
  });

  test('a call that its tools do not cover waits for the owner', async () => {
    await press(/^order, idle/, 'Run Knot Now...');
    await window.pickRows('ink.md').waitFor();
    await window.pickInput.press('Enter');

    await row(/^ink.md, order · waits for you/).waitFor();
    await window.page.locator('.statusbar-item', { hasText: '1 approval waiting' }).waitFor();
    await window.answer(/order needs approval.*touch/, 'Allow');
    await row(/^order, completed/).waitFor();

    await press(/^ink.md, order · [0-9a-f]{7}/, 'Retry Run');
    await window.openFile('lunch.md');
    await window.openMenu(row(/^ink.md, order · waits for you/));
    await window.chooseInMenu('Open Run to the Side');
    const panel = await window.panelInTab(RUN_TAB);
    await panel.button('Allow').waitFor();
    await window.clearNotifications();
    await window.screenshot('rig approval');
    await panel.button('Allow').click();
    await expect.poll(() => row(/^ink.md, order · [0-9a-f]{7}/).count(), PATIENCE).toBe(2);
    await window.tabs(RUN_TAB).click({ button: 'middle' });
  });

  test('a paused rig queues a strand that is left, and runs can be cancelled', async () => {
    rmSync(path.join(editor.root, 'go'));
    await press(/^rig, watching/, 'Pause Rig');
    await row(/^rig, paused/).waitFor();
    await typeInMenu(' or honey');
    await window.openFile('ink.md');
    await badge('lunch.md', 'queued');

    await press(/^rig, paused/, 'Resume Rig');
    await press(/^lunch.md, check · running/, 'Cancel Run');
    await expect.poll(() => row(/^lunch.md, check · cancelled/).count(), PATIENCE).toBe(1);
  });

  test('a file that also holds the user’s work is left out, and named', async () => {
    editor.folder('bistro', { 'prices.txt': 'soup 7\n' });
    sh('git add prices.txt');
    writeFileSync(path.join(editor.root, 'go'), '');
    await press(/^lunch.md, check · cancelled/, 'Retry Run');

    await window.notified(/did not commit 1 file.*prices.txt/);
    await row(/^prices.txt, left out of the commit/).waitFor();
    expect(sh('git show :prices.txt')).toBe('soup 7\n');
    await window.clearNotifications();
  });

  test('a failure is told once and as text, and can be retried', async () => {
    editor.folder('bistro', {
      ...knot('order', 'orders', [`fail ${TRAP}`]),
      'rig/main-loom/broken.md': '---\nname: [\n---\n',
    });
    await row(/^broken.md:/)
      .first()
      .waitFor();
    await window.openMenu(window.page.locator('.explorer-item', { hasText: 'ink.md' }));
    await window.chooseInMenu('Run Knot on This File');

    const failure = window.notifications('A run failed: order on ink.md');
    await window.notified('A run failed: order on ink.md');
    await badge('ink.md', 'failed');
    await window.screenshot('rig failed');
    expect(await window.notifications().count()).toBe(1);
    expect(await failure.locator('.notification-list-item-message a').count()).toBe(0);

    await window.answer('A run failed', 'Retry');
    await expect.poll(() => row(/^ink.md, order · failed/).count(), PATIENCE).toBe(2);

    await window.openMenu(row(/^ink.md, order · failed/).first());
    await window.chooseInMenu('Open Run to the Side');
    await (await window.panelInTab(RUN_TAB)).button('Retry').click();
    await expect.poll(() => row(/^ink.md, order · failed/).count(), PATIENCE).toBe(3);
    await window.tabs(RUN_TAB).click({ button: 'middle' });
  });

  test('a burst of changes stays held when its question is dismissed', async () => {
    await press(/^rig, /, 'Pause Rig');
    await row(/^rig, paused/).waitFor();
    const names = Array.from({ length: 30 }, (_, index) => `menus/day-${index}.md`);
    editor.folder('bistro', Object.fromEntries(names.map((name) => [name, name])));
    await window.notified(/holds \d+ changes/);
    await window.command('Preferences: Toggle between Light/Dark Themes');
    await window.screenshot('rig held');
    await window.clearNotifications();

    await press(/^\d+ changes held/, 'Run Held Changes...');
    expect(await agree('Run All')).toContain('menus/day-');
    await press(/^Queue, 30/, 'Cancel All Runs...');
    await agree('Cancel Runs');
    await row(/^Queue/).waitFor({ state: 'hidden' });
  });

  test('a rig that asks for another tool shows it first', async () => {
    editor.folder('bistro', profile({ tools: 'Read, Edit, Bash' }, 'writer'));
    await window.answer('asks for more folders or tools', 'Review...');

    expect(await agree('Enable')).toContain('without asking: Bash, Edit, Read');
    await row(/^rig, paused/).waitFor();
  });

  test('the view goes with the folder', async () => {
    rmSync(path.join(project, 'rig'), { recursive: true, maxRetries: 5 });

    await expect.poll(() => header('Rig').count(), PATIENCE).toBe(0);
  });
});
