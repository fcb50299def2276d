import { rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { roomStorage } from '../../src/room/home';
import { AgentList } from '../support/editor/agent-list';
import { useEditor } from '../support/editor/editor';
import type { Panel } from '../support/editor/panel';
import type { Workbench } from '../support/editor/workbench';
import { scriptedServer } from '../support/scripted-agent';

const editor = useEditor(() => ({
  settings: {
    'quipu.defaultAgentType': 'scripted',
    'quipu.agentServers': { scripted: scriptedServer(editor.folder('agent')) },
  },
}));
let window: Workbench;

async function begin(title: string): Promise<void> {
  await window.newConversation();
  await window.panel.send(title);
  await window.panel.reply(`You said: ${title}`);
}

// Each test goes on from the one before.
describe('two tabs and the side panel', () => {
  let left: Panel;
  let right: Panel;

  async function findTabs(): Promise<void> {
    left = await window.panelInTab('Apples');
    right = await window.panelInTab('Pears');
  }

  async function coverLeftTab(): Promise<void> {
    await window.activateTab('Apples');
    await window.openFile('notes.txt');
    await left.element.waitFor({ state: 'hidden' });
  }

  beforeAll(async () => {
    window = await editor.open(editor.folder('project', { 'notes.txt': '' }));
  });

  test('each shows a conversation of its own', async () => {
    await begin('Apples');
    await window.clickInTitle('Conversation', 'Open in Editor');
    await window.panelInTab('Apples');
    await begin('Pears');
    await window.openMenu(window.treeRows('Pears'));
    await window.chooseInMenu('Open in Editor to the Side');
    await findTabs();
    await begin('Plums');

    await left.send('say On the left.');
    await right.send('say On the right.');
    await left.reply('On the left.');
    await right.reply('On the right.');
    expect(await left.replies.allInnerTexts()).toEqual(['You said: Apples', 'On the left.']);
    expect(await window.panel.replies.allInnerTexts()).toEqual(['You said: Plums']);
    expect(await left.violations()).toEqual([]);
    await window.screenshot('tabs');
  });

  test('a command acts on the conversation that was last used', async () => {
    for (const panel of [right, window.panel, left]) {
      await panel.send('wait');
      await panel.button('Stop').waitFor();
    }
    await window.command('Quipu: Stop Turn');
    await left.endings('Stopped').waitFor();
    await expect
      .poll(() => window.treeRows(/Working · (now|\dm ago)/).count())
      .toBeGreaterThanOrEqual(2);

    await right.composer.click();
    await window.command('Quipu: Stop Turn');
    await right.endings('Stopped').waitFor();
    expect(await window.panel.endings('Stopped').count()).toBe(0);
  });

  test('it does so when the palette leaves the focus in another tab', async () => {
    await window.activateTab('Apples');
    await left.focused();
    await window.panel.composer.click();

    // VS Code asks the extension host before it runs a command for the first time.
    await editor.whileHostsPause(async () => {
      await window.page.keyboard.press('F1');
      await window.pickInput.fill('>Quipu: End Agent Process');
      await window.pick('Quipu: End Agent Process');
      await left.focused();
    });

    const ended = window.treeRows('Not running');
    expect(await ended.innerText()).toContain('Plums');
    await window.panel.endings('Stopped').waitFor();
  });

  test('the focus alone turns to a tab, once it stays there', async () => {
    const { selected } = new AgentList(window);
    await window.panel.composer.click();
    await expect.poll(() => selected.allInnerTexts()).toEqual([expect.stringContaining('Plums')]);

    await window.activateTab('Apples');
    await expect.poll(() => selected.allInnerTexts()).toEqual([expect.stringContaining('Apples')]);
  });

  test("the side panel's buttons act on its own conversation", async () => {
    await left.composer.click();
    await window.clickInTitle('Conversation', 'Open in Editor');
    const third = await window.panelInTab('Plums');
    await third.reply('You said: Plums');
    expect(await window.tabs().count()).toBe(3);
    await window.closeTab('Plums');
  });

  test('a hidden tab has a sign while it waits, and the list leads to it', async () => {
    await left.send('run touch apples.txt');
    await coverLeftTab();
    await window.tabs('● Apples').waitFor();
    await window.screenshot('tab waiting');

    await window.clickInTree(window.treeRows('Apples'));
    await left.button('Allow').click();
    await window.tabs('●').waitFor({ state: 'hidden' });
    expect(await window.tabs('Apples').count()).toBe(1);
    expect(await window.panel.replies.allInnerTexts()).toEqual(['You said: Plums']);
    await window.clearNotifications();
  });

  test('a reload brings them back with their drafts and places', async () => {
    await left.send('many 80');
    await left.reply('Answer 40');
    await left.idle();
    await left.composer.fill('unsent on the left');
    await right.composer.fill('unsent on the right');
    await left.scroller.hover();
    await window.page.mouse.wheel(0, -1200);
    await left.button('Latest').waitFor();
    const before = await settledTopReply(left);

    await window.reload();
    await findTabs();
    await right.reply('On the right.');
    expect(await left.composer.inputValue()).toBe('unsent on the left');
    expect(await right.composer.inputValue()).toBe('unsent on the right');
    await expect.poll(() => topReply(left)).toBe(before);
    await window.panel.reply('You said: Plums');
    await window.screenshot('tabs restored');
  });

  test('a tab that was behind another during a reload is found again', async () => {
    await coverLeftTab();
    await window.reload();
    await window.clickInTree(window.treeRows('Apples'));
    await findTabs();
    await expect.poll(() => left.composer.and(left.frame.locator(':focus')).count()).toBe(1);
    expect(await window.tabs('Apples').count()).toBe(1);
  });

  test('they work again after a crash of the extension host', async () => {
    await editor.killExtensionHosts();
    await left.element.waitFor({ state: 'detached' });
    await right.element.waitFor({ state: 'detached' });
    await findTabs();
    await right.send('say Back again.');
    await right.reply('Back again.');
    expect(await left.composer.inputValue()).toBe('unsent on the left');
    expect(await window.tabs(/Apples|Pears/).count()).toBe(2);
    await window.close();
  });
});

test('a tab whose folder or conversation is gone says so', async () => {
  const [kept, lost] = [editor.folder('kept'), editor.folder('lost')];
  const file = path.join(editor.root, 'both.code-workspace');
  const setFolders = (...paths: string[]): void =>
    writeFileSync(file, JSON.stringify({ folders: paths.map((each) => ({ path: each })) }));
  setFolders(kept, lost);
  window = await editor.open(file);
  for (const name of ['kept', 'lost']) {
    await window.command('Quipu: New Conversation');
    await window.pick(name);
    await window.panel.frame.getByText('Ask about this folder').waitFor();
    await window.panel.send(`In ${name}`);
    await window.panel.reply(`In ${name}`);
  }
  await window.command('Quipu: Open in Editor');
  const tab = await window.panelInTab('In lost');
  await tab.reply('In lost');

  setFolders(kept);
  await expect.poll(() => tab.text()).toContain('The folder of this conversation is not open');
  expect(await tab.text()).toContain(lost);
  expect(await tab.violations()).toEqual([]);
  await window.screenshot('tab without folder');
  setFolders(kept, lost);
  await tab.reply('In lost');

  setFolders(kept);
  await tab.composer.waitFor({ state: 'hidden' });
  rmSync(roomStorage(editor.quipuHome, lost), { recursive: true, maxRetries: 5 });
  setFolders(kept, lost);
  await expect.poll(() => tab.text()).toContain('This conversation is gone');
  await window.screenshot('tab without conversation');
});

/** The first reply that is whole on screen. */
async function topReply(panel: Panel): Promise<string | undefined> {
  const top = await panel.scroller.evaluate((box) => box.getBoundingClientRect().top);
  return panel.replies.evaluateAll(
    (replies, edge) =>
      replies.find((reply) => reply.getBoundingClientRect().top >= edge)?.textContent ?? undefined,
    top,
  );
}

/** A wheel scrolls smoothly, so this waits until two readings agree. */
async function settledTopReply(panel: Panel): Promise<string | undefined> {
  const readings: (string | undefined)[] = [];
  await expect
    .poll(
      async () => {
        readings.unshift(await topReply(panel));
        return readings[0] !== undefined && readings[0] === readings[1];
      },
      { interval: 300 },
    )
    .toBe(true);
  return readings[0];
}
