import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import path from 'node:path';
import type { FrameLocator } from 'playwright-core';
import { beforeAll, expect, test } from 'vitest';
import { useEditor } from '../support/editor/editor';
import { furnish } from '../support/editor/furnish';
import type { Panel } from '../support/editor/panel';
import type { Workbench } from '../support/editor/workbench';
import { promptsSeen, scriptedServer } from '../support/scripted-agent';

const editor = useEditor(() => ({ settings }));
const agentState = editor.folder('agent');
const folder = editor.folder('shop', { 'cart.js': 'one\ntwo\n', 'api/index.js': 'three\n' });
const settings = {
  'quipu.loopGuardTurns': 1,
  'quipu.personas': { Skeptic: 'Doubt everything.' },
  'quipu.agentServers': {
    scripted: scriptedServer(agentState, '--tools'),
    broken: { command: path.join(editor.root, 'absent') },
  },
};
let window: Workbench;
let tab: Panel;
let page: FrameLocator;

const card = (name: string) => page.getByRole('article', { name, exact: true });
const promptOf = (name: string) => card(name).getByRole('textbox');
const order = () => page.getByRole('heading', { level: 2 }).allInnerTexts();
const summary = async () => (await page.getByRole('status').textContent()).trim();
const said = () => promptsSeen(agentState).map(({ blocks }) => blocks[0]);

async function findDashboard(): Promise<void> {
  tab = await window.panelInTab('Dashboard');
  page = tab.frame;
  await card('Ada').waitFor();
}

function shows(name: string, text: string): Promise<void> {
  return card(name).getByText(text, { exact: true }).waitFor();
}

async function prompt(name: string, ...lines: string[]): Promise<void> {
  await promptOf(name).fill(lines.join('\n'));
  await promptOf(name).press('Enter');
}

/** Takes the keyboard off the cards, which lets them move. */
function leaveCards(): Promise<void> {
  return page.getByRole('heading', { name: 'Agents' }).click();
}

/** Lets an agent go on that runs the step `until <name>`. */
function signal(name: string): void {
  writeFileSync(path.join(editor.root, name), '');
}

beforeAll(async () => {
  const git = (...args: string[]) => execFileSync('git', args, { cwd: folder, env: editor.env });
  git('init', '--quiet');
  git('add', '.');
  git('-c', 'user.name=Test', '-c', 'user.email=test@example.com', 'commit', '-m', 'Begin');
  const active = { type: 'scripted', activation: 'active' } as const;
  const agents = [
    { name: 'Zoe', type: 'scripted', folder: editor.folder('elsewhere') },
    { name: 'Ada', ...active, avatar: '🦊', persona: 'Skeptic' },
    { name: 'Bob', ...active, avatar: 'B', folder: 'api' },
    { name: 'Eve', ...active, type: 'broken' },
    { name: 'Server', type: 'shell' },
  ];
  await furnish({ folder, home: editor.quipuHome, settings, agents });
  window = await editor.open(folder);
  await window.command('Quipu: Show Dashboard');
  await findDashboard();
});

// Each test goes on from the one before.
test('cards tell how each agent stands, in the order that is chosen', async () => {
  await expect.poll(summary).toBe('1 in error 2 idle 1 stopped');
  expect(await order()).toEqual(['Eve', 'Ada', 'Bob', 'Zoe', 'Server']);
  await shows('Ada', 'scripted · Skeptic');
  await shows('Bob', 'shop/api');
  expect(await card('Eve').innerText()).toContain('absent');
  expect(await promptOf('Zoe').isDisabled()).toBe(true);
  expect(await promptOf('Server').count()).toBe(0);

  await shows('Ada', 'No changes');
  writeFileSync(path.join(folder, 'cart.js'), 'one\n2\n3\n');
  writeFileSync(path.join(folder, 'new.js'), '');
  await shows('Ada', '2 files +2 −1');
  await shows('Bob', 'No changes');

  const sort = page.getByRole('combobox', { name: 'Sort by' });
  await sort.selectOption('Name');
  await expect.poll(order).toEqual(['Ada', 'Bob', 'Eve', 'Server', 'Zoe']);
  await sort.selectOption('Agent list');
  await expect.poll(order).toEqual(['Zoe', 'Ada', 'Bob', 'Eve', 'Server']);
  await sort.selectOption('Status');
});

test('a prompt is queued while its agent works, and Enter in an input method sends nothing', async () => {
  const status = 'Reading <b>cart.js</b> $(zap)';
  await prompt('Ada', `tool set-status ${JSON.stringify({ status })}`, 'until ../first');
  await shows('Ada', status);
  await shows('Ada', 'Working');

  await promptOf('Ada').fill('say 日本');
  await promptOf('Ada').dispatchEvent('keydown', { key: 'Enter', isComposing: true });
  await window.page.keyboard.insertText('語');
  await window.page.keyboard.press('Enter');
  await shows('Ada', '1 message queued');

  signal('first');
  await expect.poll(said).toContain('say 日本語');
  await shows('Ada', 'Idle');
  expect(await promptOf('Ada').inputValue()).toBe('');
});

test('the loop guard shows on the card, and Continue delivers', async () => {
  await prompt('Ada', 'tell Bob tell Ada say Thanks.');
  await shows('Ada', 'The loop guard holds 1 message');
  await card('Ada').getByRole('button', { name: 'Continue' }).press('Enter');
  await expect.poll(() => said().at(-1)).toContain('"content":"say Thanks."');
  await card('Ada').getByText('The loop guard').waitFor({ state: 'hidden' });
  await expect.poll(summary).toBe('1 in error 2 idle 1 stopped');
});

test('no card moves while the user types in one', async () => {
  await prompt('Bob', 'until ../../second', 'run touch made');
  await shows('Bob', 'Working');
  await leaveCards();
  await expect.poll(order).toEqual(['Eve', 'Bob', 'Ada', 'Zoe', 'Server']);

  await promptOf('Ada').pressSequentially('half a ');
  signal('second');
  await shows('Bob', 'Awaiting input');
  await shows('Bob', 'Needs approval: Bash(touch made)');
  await window.page.keyboard.type('thought');
  expect(await promptOf('Ada').inputValue()).toBe('half a thought');
  expect(await order()).toEqual(['Eve', 'Bob', 'Ada', 'Zoe', 'Server']);

  await leaveCards();
  await expect.poll(order).toEqual(['Bob', 'Eve', 'Ada', 'Zoe', 'Server']);
});

test('it is accessible in each theme, and fits a narrow editor', async () => {
  await prompt('Ada', 'wait');
  await prompt('Ada', 'say Later.');
  await shows('Ada', '1 message queued');
  await window.clearNotifications();
  for (const theme of ['light', 'high contrast', 'dark'] as const) {
    await window.useTheme(theme, tab);
    await window.screenshot(`dashboard ${theme}`);
    expect(await tab.violations()).toEqual([]);
  }

  const size = window.page.viewportSize();
  const { width } = await tab.element.boundingBox();
  await window.setSideBarWidth(size.width - 260 - 48);
  await expect.poll(async () => (await tab.element.boundingBox()).width).toBeLessThan(270);
  await window.screenshot('dashboard narrow');
  const overflow = () => page.locator('main').evaluate((it) => it.scrollWidth - it.clientWidth);
  await expect.poll(overflow).toBe(0);
  await window.setSideBarWidth(size.width - width - 48);
});

test('a prompt that fails keeps its text, also through a reload', async () => {
  await promptOf('Bob').fill('say Still here.');
  await window.command('Quipu: Deactivate Agent');
  await window.pick('Bob');
  await shows('Bob', 'Stopped');
  await promptOf('Bob').focus();
  await window.page.keyboard.press('Enter');
  await card('Bob').getByRole('alert').getByText('Bob is stopped.').waitFor();
  await expect.poll(() => promptOf('Bob').inputValue()).toBe('say Still here.');

  await window.openFile('cart.js');
  await window.reload();
  await window.command('Quipu: Show Dashboard');
  await findDashboard();
  expect(await promptOf('Bob').inputValue()).toBe('say Still here.');
  expect(await window.tabs('Dashboard').count()).toBe(1);
});

test('a name opens its agent, and the tile adds one', async () => {
  await card('Zoe').getByRole('button', { name: 'Zoe', exact: true }).press('Enter');
  await window.panel.composer.waitFor();
  await shows('Zoe', 'Idle');
  expect(await promptOf('Zoe').isDisabled()).toBe(false);

  await card('Server').getByRole('button', { name: 'Server' }).click();
  await shows('Server', 'Idle');

  await page.getByRole('button', { name: 'Add Agent' }).click();
  await (await window.panelInTab('New Agent')).frame.getByRole('textbox').first().waitFor();
});

test('it comes back to life after the extension host has crashed', async () => {
  await window.command('Quipu: Show Dashboard');
  await findDashboard();
  await editor.killExtensionHosts();
  await tab.element.waitFor({ state: 'detached' });
  await findDashboard();
  await shows('Zoe', 'Stopped');
  await expect.poll(() => window.tabs('Dashboard').count()).toBe(1);
});
