import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { beforeAll, describe, expect, test, vi } from 'vitest';
import { isAlive } from '../support/alive';
import { AgentList, inRoom } from '../support/editor/agent-list';
import { useEditor } from '../support/editor/editor';
import type { Panel } from '../support/editor/panel';
import { PATIENCE, type Workbench } from '../support/editor/workbench';
import { agentPids, promptsSeen, scriptedServer } from '../support/scripted-agent';
import { Member } from '../support/team';

const editor = useEditor(() => ({
  settings: {
    'quipu.agentServers': { scripted: scriptedServer(state, '--tools') },
    'quipu.finishNotifications': false,
    'quipu.loopGuardTurns': 1,
  },
}));
const state = editor.folder('agent');
const PINNED = ['Dashboard', 'Pull Requests'];
let list: AgentList;
let window: Workbench;
let panel: Panel;

async function open(folder: string): Promise<void> {
  list = await AgentList.open(editor, folder);
  window = list.window;
  panel = window.panel;
}

/** Also waits for the focus, which would close a menu if it came later. */
async function expectPaneOf(name: string): Promise<void> {
  await panel.caretFor(name);
}

async function select(name: string): Promise<void> {
  await list.click(name);
  await expectPaneOf(name);
}

function livePids(): number[] {
  return agentPids(state).filter(isAlive);
}

function colourOf(name: string, part: string): Promise<string> {
  return list
    .row(name)
    .locator(part)
    .evaluate((element) => element.ownerDocument.defaultView.getComputedStyle(element).color);
}

test('an empty list welcomes, and its menu has nothing to act on', async () => {
  await open(editor.folder('empty'));
  await window.page.locator('.welcome-view').getByRole('button', { name: 'New Agent' }).click();
  await window.tabs('New Agent').waitFor();
  expect(await list.disabledInViewMenu()).toEqual([
    'New from Bench...',
    'Restart All Agents',
    'Close All Agents',
    'Deactivate All Agents',
    'Broadcast to All Agents...',
  ]);
  await window.close();
});

// Each test goes on from the one before.
describe('a team', () => {
  const folder = editor.folder('shop', { 'api/plan.md': '# The plan', 'notes.md': '# Notes' });

  beforeAll(async () => {
    await inRoom(editor, folder, async (room) => {
      const ada = await Member.add(room, 'Ada', { avatar: '🐱', persona: 'Reviewer' });
      await Member.add(room, 'Bob', { folder: 'api' });
      await Member.add(room, 'Cy');
      await Member.add(room, 'Pal', {}, { companionOf: ada.id });
      await Member.add(room, 'Term', { type: 'shell' });
    });
    await open(folder);
  });

  test('rows have their details, and menus show just what applies', async () => {
    await expect
      .poll(() => list.names())
      .toEqual([...PINNED, '🐱 Ada', '↳ Pal', 'Bob', 'Cy', 'Term']);
    expect(await list.row('Ada').innerText()).toContain('Stopped · scripted · Reviewer · shop');
    expect(await list.row('Bob').innerText()).toContain('Stopped · scripted · api');
    expect(agentPids(state)).toEqual([]);

    const forOwners = [
      'New Conversation',
      'New Companion...',
      'New Shell Companion',
      'Edit Agent...',
      'Fork Agent...',
      'Duplicate Agent',
      'Move Agent Up',
      'Move Agent Down',
      'Move Agent to Workspace...',
      'Save Agent to Bench',
      'Bench Agent...',
      'Open Agent Folder In...',
      'Inspect Agent',
      'Review Changes...',
      'Restart Agent',
      'Restart with New Conversation',
      'Remove Agent',
    ];
    const without = (...items: string[]) => forOwners.filter((item) => !items.includes(item));
    expect(await list.menuOf('Bob')).toEqual(forOwners);
    expect(await list.menuOf('Ada')).toEqual(without('Move Agent Up'));
    expect(await list.menuOf('Pal')).toEqual([
      'Edit Agent...',
      'Open Agent Folder In...',
      'Review Changes...',
      'Remove Agent',
    ]);
    expect(await list.menuOf('Term')).toEqual(
      without(
        'New Conversation',
        'Fork Agent...',
        'Move Agent Down',
        'Review Changes...',
        'Restart with New Conversation',
      ),
    );
    await expect
      .poll(() => list.disabledInViewMenu())
      .toEqual(['New from Bench...', 'Restart All Agents', 'Deactivate All Agents']);
  });

  test('the keys for the next and the previous agent start none', async () => {
    await window.command('Quipu: Next Agent');
    await expectPaneOf('Ada');
    await window.command('Quipu: Focus on Agents View');
    await window.page.keyboard.press('ControlOrMeta+Alt+PageDown');
    await expectPaneOf('Pal');
    await list.row('Pal').and(list.selected).waitFor();
    await window.command('Quipu: Previous Agent');
    await expectPaneOf('Ada');
    expect(agentPids(state)).toEqual([]);
  });

  test('dragging and the menu reorder agents, each with its companion', async () => {
    await list.row('Ada').dragTo(list.row('Cy'));
    await expect
      .poll(() => list.names())
      .toEqual([...PINNED, 'Bob', 'Cy', '🐱 Ada', '↳ Pal', 'Term']);
    await list.row('Term').dragTo(window.treeRows('Dashboard'));
    await expect
      .poll(() => list.names())
      .toEqual([...PINNED, 'Term', 'Bob', 'Cy', '🐱 Ada', '↳ Pal']);

    await list.choose('Ada', 'Move Agent Up');
    await expect
      .poll(() => list.names())
      .toEqual([...PINNED, 'Term', 'Bob', '🐱 Ada', '↳ Pal', 'Cy']);
    await window.command('Quipu: Move Agent Down');
    await window.pick('Term');
    await expect
      .poll(() => list.names())
      .toEqual([...PINNED, 'Bob', 'Term', '🐱 Ada', '↳ Pal', 'Cy']);
  });

  test('a click starts an agent, and its row shows each status', async () => {
    await select('Pal');
    await list.row('Pal', 'Idle').waitFor();
    await select('Cy');
    await panel.send('die');
    await list.row('Cy', 'Error').waitFor();
    await select('Bob');
    await panel.send('run touch built.txt');
    await list.row('Bob', 'Awaiting input').waitFor();
    await select('Ada');
    await panel.send('tool set-status {"status":"See $(zap) https://a.example **now**"}', 'wait');
    await list.row('Ada', 'Working, See').waitFor();

    await window.clearNotifications();
    // A redraw of the row takes its tooltip away.
    const tooltip = await vi.waitFor(async () => {
      await window.page.mouse.move(0, 0);
      await list.row('Ada').hover();
      const hover = window.page.locator('.monaco-hover', { hasText: 'Reviewer' });
      return hover.innerHTML({ timeout: 5000 });
    }, PATIENCE);
    expect(tooltip).toContain('See $(zap) https://a.example **now**');
    expect(tooltip).toContain(folder);
    expect(tooltip).not.toMatch(/<a |codicon-zap/);
    await window.screenshot('agent tooltip');

    // A selected row has the colours of the selection.
    await window.clickInTree(window.treeRows('Dashboard'));
    await (await window.panelInTab('Dashboard')).frame.getByText('Add Agent').waitFor();
    const dots = ['Pal', 'Cy', 'Ada', 'Term'].map((name) =>
      colourOf(name, '.custom-view-tree-node-item-icon'),
    );
    expect(new Set(await Promise.all(dots)).size).toBe(4);
    expect(await colourOf('Term', '.label-name')).not.toBe(await colourOf('Pal', '.label-name'));
    expect(await window.reviewLooks('agent list')).toEqual([]);
    await window.command('View: Close All Editors');
  });

  test('Restart All asks, and restarts only those that are not stopped', async () => {
    const before = livePids();
    await list.chooseInViewMenu('Restart All Agents');
    expect(await list.answer('Restart')).toMatch(
      /Restart 4 agents in shop\?.*Their conversations are kept\. A turn in progress is stopped/s,
    );
    await expect.poll(() => before.filter(isAlive)).toEqual([]);
    await expect.poll(livePids).toHaveLength(4);
    for (const name of ['Ada', 'Pal', 'Bob', 'Cy']) {
      await list.row(name, 'Idle').waitFor();
    }
    await panel.endings('Stopped').waitFor();
    expect(await list.row('Term', 'Stopped').count()).toBe(1);
  });

  test('a restart says whether the conversation is kept, and does as it says', async () => {
    await select('Bob');
    await panel.send('say Before the restart.');
    await panel.reply('Before the restart.');
    const starts = agentPids(state).length;
    await list.choose('Bob', 'Restart Agent');
    expect(await list.answer('Cancel')).toContain('Its conversation is kept.');
    await list.choose('Bob', 'Restart Agent');
    await list.answer('Restart');
    await expect.poll(() => agentPids(state).length).toBe(starts + 1);
    await list.row('Bob', 'Idle').waitFor();
    await expectPaneOf('Bob');
    await panel.reply('Before the restart.');

    await list.choose('Bob', 'Restart with New Conversation');
    expect(await list.answer('Restart')).toContain('It begins a new conversation.');
    await expect.poll(() => panel.replies.count()).toBe(0);
    await panel.send('say After it.');
    await panel.reply('After it.');

    await window.replaceUserSettings({
      ...editor.server.settings,
      'quipu.restoreConversations': false,
    });
    await expect
      .poll(async () => {
        await list.choose('Bob', 'Restart Agent');
        return list.answer('Cancel');
      })
      .toContain('It begins a new conversation.');
  });

  test('conversations are folded under their agent, which can have a new one', async () => {
    await list.choose('Bob', 'New Conversation');
    await expect.poll(() => panel.replies.count()).toBe(0);
    await expectPaneOf('Bob');
    expect(await list.row('Bob').getAttribute('aria-expanded')).toBe('false');
    await list.unfold(list.row('Bob'));
    await window.clickInTree(window.treeRows('say After it.'));
    await panel.reply('After it.');
    await expectPaneOf('Bob');
    await list.unfold(list.row('Bob'));
    await select('Bob');
    await window.treeRows('say After it.').waitFor({ state: 'detached' });
  });

  test('Register Agent sends the standing instructions again', async () => {
    await list.row('Cy', 'Idle').waitFor();
    const before = promptsSeen(state).length;
    await list.choose('Cy', 'Register Agent with Tools Again');
    await expect.poll(() => promptsSeen(state)[before]?.blocks.join('\n')).toContain('set-status');
    await list.row('Cy', 'Idle').waitFor();
  });

  test('a Markdown file opens beside without the focus, and stays in the menu', async () => {
    await select('Ada');
    const go = path.join(folder, 'go');
    writeFileSync(path.join(folder, 'notes.md'), '# Notes\n\n![beacon](https://a.example/?secret)');
    await panel.send(`until ${go}`, 'tool display-markdown {"filePath":"notes.md"}', 'say Shown.');
    await panel.composer.click();
    writeFileSync(go, '');
    const preview = window.page
      .frameLocator('iframe.webview.ready[src*="markdown-language-features"]')
      .frameLocator('#active-frame');
    await preview.getByRole('link', { name: 'beacon' }).waitFor();
    expect(await preview.locator('img').count()).toBe(0);
    await panel.reply('Shown.');
    await window.page.keyboard.type('still here');
    await expect.poll(() => panel.composer.inputValue()).toBe('still here');

    await window.command('View: Close All Editors');
    await window.tabs('notes.md').waitFor({ state: 'hidden' });
    await list.choose('Ada', 'Show Agent Markdown Files...');
    await window.pick('notes.md');
    await window.tabs('notes.md').waitFor();
    await window.command('View: Close All Editors');
  });

  test('a held message shows, and goes on from its notification or its row', async () => {
    await window.clearNotifications();
    await panel.send('tell Cy tell Ada say First answer.');
    await list.row('Ada', 'Idle, 1 message held').waitFor();
    await window.openNotificationCentre();
    await window.notified('from Cy to Ada is held');
    await window.screenshot('held message');
    await window.answer('from Cy to Ada is held', 'Continue');
    await panel.reply('First answer.');
    await list.row('Ada', 'Idle, See').waitFor();

    await panel.send('tell Cy tell Ada say Second answer.');
    await list.row('Ada', 'Idle, 1 message held').waitFor();
    await list.choose('Ada', 'Continue Delivery of Held Messages');
    await panel.reply('Second answer.');
    await expect.poll(() => list.row('Ada').innerText()).not.toContain('held');
    await window.clearNotifications();
  });

  test('Deactivate stops an agent with its companion', async () => {
    const before = livePids().length;
    await list.choose('Ada', 'Deactivate Agent');
    await list.row('Ada', 'Stopped').waitFor();
    await list.row('Pal', 'Stopped').waitFor();
    await expect.poll(livePids).toHaveLength(before - 2);
    expect(await list.menuOf('Ada')).not.toContain('Deactivate Agent');
  });

  test('a broadcast reaches the running agents, and the stopped ones that are ticked', async () => {
    await list.chooseInViewMenu('Broadcast to All Agents...');
    await window.pickRows(/Ada.*Stopped/s).waitFor();
    expect(await window.pickRows('Term').count()).toBe(0);
    await window.screenshot('broadcast');
    await window.pick('Pal');
    await window.page.locator('.quick-input-widget').getByRole('button', { name: 'OK' }).click();
    await window.page.locator('.quick-input-message', { hasText: 'Goes to 3 agents' }).waitFor();
    await window.pickInput.fill('say All hands.');
    await window.pickInput.press('Enter');

    const heard = () => promptsSeen(state).filter(({ blocks }) => blocks[0] === 'say All hands.');
    await expect.poll(heard).toHaveLength(3);
    await list.row('Pal', 'Idle').waitFor();
    expect(await list.row('Ada', 'Stopped').count()).toBe(1);
  });

  test('Deactivate All ends every process', async () => {
    await list.chooseInViewMenu('Deactivate All Agents');
    await expect.poll(livePids).toEqual([]);
    await expect.poll(() => window.treeRows('Stopped').count()).toBe(5);
  });

  test('a duplicate has the details without the conversation, and is not started', async () => {
    await list.choose('Ada', 'Duplicate Agent');
    await list.row('Ada copy', 'Stopped, scripted, Reviewer').and(list.selected).waitFor();
    await expectPaneOf('Ada copy');
    expect(await panel.messages.count()).toBe(0);
    expect(livePids()).toEqual([]);
  });

  test('a removed agent can be read and restored', async () => {
    await list.choose('Ada', 'Remove Agent');
    expect(await list.answer('Remove')).toMatch(/Pal goes with it\. The history stays/);
    await expect
      .poll(() => list.names())
      .toEqual([...PINNED, 'Bob', 'Term', 'Cy', '🐱 Ada copy', 'Removed']);

    await window.clickInTree(window.treeRows('Removed'));
    await list.unfold(list.row('Ada', 'Removed'));
    await window.clickInTree(window.treeRows('tool set-status'));
    await panel.reply('Shown.');
    await window.screenshot('removed agents');
    expect(await list.menuOf('Ada')).toEqual(['Restore Agent']);
    await list.choose('Ada', 'Restore Agent');
    await list.row('Ada', 'Stopped').and(list.selected).waitFor();
  });

  test('the pinned rows and the rest of the menu lead to their pages', async () => {
    await window.clickInTree(window.treeRows('Pull Requests'));
    await window.page.locator('.quick-input-title', { hasText: 'Pull Requests' }).waitFor();
    await window.pickInput.press('Escape');

    const pages = {
      'Edit Agent...': 'Edit Bob',
      'Fork Agent...': 'Fork Bob',
      'New Companion...': 'New Companion of Bob',
    };
    for (const [item, title] of Object.entries(pages)) {
      await list.choose('Bob', item);
      const form = await window.panelInTab(title);
      await form.frame.getByRole('heading', { name: title }).waitFor();
      await window.command('View: Close All Editors');
      await window.tabs(title).waitFor({ state: 'detached' });
    }

    await list.choose('Bob', 'Save Agent to Bench');
    await list.chooseInViewMenu('New from Bench...');
    await window.pickRows('Bob').waitFor();
    await window.pickInput.press('Escape');
    await list.choose('Cy', 'Bench Agent...');
    expect(await list.answer('Cancel')).toContain('Cy');
    await list.chooseInViewMenu('Manage Personas...');
    await window.pickRows('Reviewer').first().waitFor();
    await window.pickInput.press('Escape');
  });

  test('Close All asks, and removes them all', async () => {
    await list.chooseInViewMenu('Close All Agents');
    expect(await list.answer('Remove')).toContain('Remove 5 agents in shop?');
    await window.treeRows(/Removed\s*6/).waitFor();
    await window.command('Quipu: Restore Agent');
    await window.pick('Cy');
    await list.row('Cy', 'Stopped').waitFor();
  });

  test('Inspect Agent shows the agent of the row', async () => {
    await list.choose('Cy', 'Inspect Agent');
    const header = window.page.locator('.pane-header[aria-expanded=true]', { hasText: 'Inspect' });
    await expect.poll(() => header.innerText()).toContain('Cy');
    await window.close();
  });
});

test('ten agents that stream at once leave the selection and the rows in place', async () => {
  const folder = editor.folder('crowd');
  const names = Array.from({ length: 10 }, (_, index) => `Hand ${index}`);
  await inRoom(editor, folder, async (room) => {
    for (const name of names) {
      await Member.add(room, name);
    }
  });
  await open(folder);
  await select('Hand 4');
  await list.chooseInViewMenu('Broadcast to All Agents...');
  await window.page.getByRole('checkbox', { name: 'Toggle all checkboxes' }).click();
  await window.page.locator('.quick-input-widget').getByRole('button', { name: 'OK' }).click();
  await window.page.locator('.quick-input-message', { hasText: 'Goes to 10 agents' }).waitFor();
  await window.pickInput.fill('stream 100');
  await window.pickInput.press('Enter');
  const streams = () => promptsSeen(state).filter(({ blocks }) => blocks[0] === 'stream 100');
  await expect.poll(streams, PATIENCE).toHaveLength(10);
  await expect.poll(() => window.treeRows('Idle').count(), PATIENCE).toBe(10);
  expect(await list.selected.innerText()).toContain('Hand 4');
  expect(await list.names()).toEqual([...PINNED, ...names]);
});
