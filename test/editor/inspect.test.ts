import { writeFileSync } from 'node:fs';
import path from 'node:path';
import type { Locator } from 'playwright-core';
import { beforeAll, expect, test } from 'vitest';
import { httpServer, stdioServer } from '../inspect/support';
import { isAlive } from '../support/alive';
import { useEditor } from '../support/editor/editor';
import { furnish } from '../support/editor/furnish';
import type { Workbench } from '../support/editor/workbench';
import { writeFiles } from '../support/real-agents/prepare';
import { scriptedServer } from '../support/scripted-agent';

const THEMES = { 'Light Modern': 'vs', 'Dark High Contrast': 'hc-black', 'Dark Modern': 'vs-dark' };

const editor = useEditor(() => ({ settings }));
const scripted = scriptedServer(editor.folder('agent'));
const settings = {
  'quipu.agentServers': { claude: scripted, scripted },
  'quipu.permissions': { allow: ['Bash(sh serve.sh)'] },
};
const folder = editor.folder('project', {
  '.git/HEAD': '',
  'serve.sh': 'sleep 601 &\nsleep 602 &\nwait\n',
  signal: '',
  trouble: 'fail',
});
let window: Workbench;
let view: Locator;

beforeAll(async () => {
  const agents = [
    { name: 'Bob', type: 'scripted' },
    { name: 'Terminal', type: 'shell', command: 'sleep 701 & sleep 702' },
  ];
  await furnish({ folder, home: editor.quipuHome, settings, agents });
  window = await editor.open(folder);
  await window.page.context().grantPermissions(['clipboard-read', 'clipboard-write']);
  view = window.page.locator('.sidebar .pane', {
    has: window.page.locator('h3', { hasText: /^Inspect$/ }),
  });
});

/** By what a screen reader says of it: its label, a comma and its description. */
function row(name: string | RegExp): Locator {
  return view.getByRole('treeitem', { name, exact: true });
}

async function toggle(name: RegExp): Promise<void> {
  await window.clickInTree(row(name).locator('.monaco-tl-twistie'));
}

async function toggleView(title: RegExp): Promise<void> {
  await window.page.locator('.sidebar .pane-header h3', { hasText: title }).click();
}

async function choose(name: RegExp, item: string): Promise<void> {
  await window.openMenu(row(name));
  await window.chooseInMenu(item);
}

/** Answers with what the dialog said. */
async function answerDialog(button: string): Promise<string> {
  const dialog = window.page.locator('.monaco-dialog-box');
  const text = await dialog.innerText();
  await dialog.getByRole('button', { name: button, exact: true }).click();
  await dialog.waitFor({ state: 'hidden' });
  return text;
}

async function pidOf(name: RegExp): Promise<number> {
  return Number(/ · (\d+) · /.exec(await row(name).getAttribute('aria-label'))[1]);
}

function clipboard(): Promise<string> {
  return window.page.evaluate('navigator.clipboard.readText()');
}

async function isAbout(agent: string): Promise<void> {
  await view.locator('.pane-header', { hasText: agent }).waitFor();
}

// Each test goes on from the one before.
test('the view starts collapsed, and then shows what the agent in use is running', async () => {
  await window.newConversation('Claude Code');
  await window.panel.send(
    'child',
    'delegate signal Explore Find the parser',
    'delegate trouble Plan Weigh a $(rewrite)',
    'delegate finish general-purpose Fix the tests',
    'bash sh serve.sh',
  );
  await window.panel.reply('child');
  expect(await view.locator('.pane-header').getAttribute('aria-expanded')).toBe('false');
  await toggleView(/^Inspect/);
  // A row that is scrolled out of sight is not in the page.
  await toggleView(/^Conversation/);
  await toggleView(/^Agents/);

  await row('Subagents, 1 finished, 1 failed, 1 running').waitFor();
  await row(/^Fix the tests, general-purpose · \w+ · running$/).waitFor();
  expect(await window.openMenu(row(/^Weigh/))).toEqual(['Copy Task']);
  await window.chooseInMenu('Copy Task');
  await expect.poll(clipboard).toBe('Weigh a $(rewrite)');
  expect(await row(/^Weigh/).innerText()).toContain('Weigh a $(rewrite)');

  writeFileSync(path.join(folder, 'finish'), '');
  await row(/^sleep 602, \w+ · \d+ · foreground$/).waitFor();
  await row(/^node -e .* · background$/).waitFor();
  await row(/^Processes, \d running, 1 helper$/).waitFor();
  await window.screenshot('inspect default width');

  await toggle(/^Processes/);
  await row('Processes, sh, sleep, node').waitFor();
  await toggle(/^Processes/);
  await row(/^Processes, \d running, 1 helper$/).waitFor();
});

test('a process can be copied, and terminated alone after a question', async () => {
  const [first, second] = [await pidOf(/^sleep 601/), await pidOf(/^sleep 602/)];
  await choose(/^sleep 601/, 'Copy Process ID');
  await expect.poll(clipboard).toBe(String(first));
  await choose(/^node -e/, 'Copy Command Line');
  await expect.poll(clipboard).toBe(`${process.execPath} -e setTimeout(() => {}, 600_000)`);

  await choose(/^sleep 602/, 'Terminate...');
  expect(await answerDialog('Cancel')).toContain('sleep 602');
  await choose(/^sleep 601/, 'Terminate...');
  await window.page.locator('.monaco-dialog-box').waitFor();
  await window.screenshot('inspect terminate');
  expect(await answerDialog('Terminate')).toContain('sleep 601');
  await row(/^sleep 601/).waitFor({ state: 'hidden' });
  expect([first, second].map(isAlive)).toEqual([false, true]);

  await choose(/^sleep 602/, 'Terminate...');
  await answerDialog('Terminate');
  await row('Subagents, none running').waitFor();
  await row('Processes, 1 helper').waitFor();
});

test("servers give their tools when opened, and a repository's only after a question", async () => {
  const [own, shared] = [stdioServer(editor.folder('own')), stdioServer(editor.folder('shared'))];
  const tracker = { type: 'http', url: `${(await httpServer()).url}/private` };
  const broken = { command: 'no-such-server' };
  writeFiles(editor.env.HOME, {
    '.claude.json': JSON.stringify({ mcpServers: { notes: own.entry, tracker, broken } }),
  });
  writeFiles(folder, {
    '.mcp.json': JSON.stringify({ mcpServers: { archive: shared.entry, old: shared.entry } }),
    '.claude/settings.json': JSON.stringify({ disabledMcpjsonServers: ['old'] }),
  });
  await view.locator('.pane-header').hover();
  await view.getByRole('button', { name: 'Refresh' }).click();
  await row(/^MCP Servers, .*, 4 configured, 1 not approved$/).waitFor();
  expect(own.starts()).toEqual([]);

  await toggle(/^quipu/);
  await row(/^send-message, /).waitFor();
  await toggle(/^quipu/);
  await toggle(/^broken/);
  await row('broken, configured · failed').waitFor();
  await toggle(/^broken/);
  await toggle(/^tracker/);
  await row('tracker, configured · needs sign-in').waitFor();
  await toggle(/^old/);
  await row(/^Not contacted/).waitFor();
  await toggle(/^notes/);
  await row('look_up, Finds a note by its title.').waitFor();
  await toggle(/^archive/);
  await row(/^Run It to List Its Tools/).waitFor();
  for (const [theme, className] of Object.entries(THEMES)) {
    await window.command('Preferences: Color Theme');
    await window.pickRows('Dark Modern').first().waitFor();
    await window.pickInput.fill(theme);
    await window.pick(theme);
    await window.page.locator(`.monaco-workbench.${className}`).waitFor();
    await window.screenshot(`inspect servers ${theme}`);
  }

  await window.clickInTree(row(/^Run It to List Its Tools/));
  expect(await answerDialog('Cancel')).toContain(shared.entry.args[1]);
  expect(shared.starts()).toEqual([]);
  await window.page.keyboard.press('Enter');
  await answerDialog('Run');
  await row('archive, configured · 2 tools').waitFor();
  expect([own.starts().length, shared.starts().length]).toEqual([1, 1]);
});

test('the view follows Inspect Agent, a selected shell, and a conversation', async () => {
  await toggleView(/^Inspect/);
  await toggleView(/^Agents/);
  await window.openMenu(window.treeRows('Bob'));
  await window.chooseInMenu('Inspect Agent');
  await isAbout('Bob');
  await row('Subagents, unavailable').waitFor();
  await row('Processes, none running').waitFor();
  await row('quipu, not connected').waitFor();

  await window.clickInTree(window.treeRows('Terminal'));
  await isAbout('Terminal');
  await row(/^sleep 701, .* · background$/).waitFor();
  await row(/^sleep 702, .* · foreground$/).waitFor();
  await window.screenshot('inspect shell');
  const sleepers = [await pidOf(/^sleep 701/), await pidOf(/^sleep 702/)];
  await choose(/^sleep 701/, 'Terminate...');
  await answerDialog('Terminate');
  await row('Processes, 1 running').waitFor();
  expect(sleepers.map(isAlive)).toEqual([false, true]);

  await window.command('Quipu: Show Conversation');
  await isAbout('Claude Code');
});
