import { existsSync } from 'node:fs';
import path from 'node:path';
import type { Locator } from 'playwright-core';
import { afterEach, beforeAll, beforeEach, describe, expect, test } from 'vitest';
import type { Settings } from '../support/editor/code-server';
import { useEditor } from '../support/editor/editor';
import type { Panel } from '../support/editor/panel';
import type { Workbench } from '../support/editor/workbench';
import { agentPids, promptsSeen, scriptedServer } from '../support/scripted-agent';

const editor = useEditor(() => ({
  settings: {
    'quipu.defaultAgentType': 'scripted',
    'quipu.agentServers': {
      scripted: scriptedServer(state),
      copilot: scriptedServer(editor.folder('copilot')),
    },
    'quipu.permissions': { allow: ['Edit(free/**)'], deny: ['Bash(touch forbidden*)'] },
  },
}));
const state = editor.folder('agent');
const folder = editor.folder('project', {
  '.env': 'TOKEN=made-up\n',
  '.vscode/settings.json': '{}',
  '.github/copilot/settings.json': '{"disableAllHooks": true}',
  'free/notes.txt': 'old\n',
});
let window: Workbench;
let panel: Panel;

beforeAll(async () => {
  window = await editor.open(folder);
  panel = window.panel;
  await window.newConversation();
  await window.setSideBarWidth(420);
});

beforeEach(async () => {
  await window.clearNotifications();
  await window.newConversation();
});

test('each card names the rule that decided', async () => {
  await panel.send('run ls free', 'write free/notes.txt new', 'run ls && cat .env', 'say Done.');
  await panel.reply('Done.');
  expect(await panel.tools.locator('.verdict').allInnerTexts()).toEqual([
    expect.stringContaining('Denied by a rule'),
  ]);

  await panel.button('Bash ls free: Completed').click();
  await panel.button('Edit free/notes.txt: Completed').press('Enter');
  expect(await panel.tools.locator('.verdict').allInnerTexts()).toEqual([
    expect.stringContaining('Rule'),
    'Rule: Edit(free/**) in user settings',
    expect.stringMatching(/^Denied by a rule\s+Rule for Read\(\.env\): .*"env-files"$/),
  ]);
  expect(await panel.text()).not.toContain('made-up');

  await panel.send('run npm test');
  await panel.button('Always allow…').click();
  // docs/images/permissions.png is cut from this one.
  await screenshots('rules on cards');
  await panel.button('Cancel').click();
  await panel.button('Deny').click();
});

test('Deny and say why passes the reason on', async () => {
  await panel.send('write refused.txt hello');
  const buttons = window.notifications('Edit(refused.txt)').locator('.monaco-button');
  await expect.poll(() => buttons.allInnerTexts()).toEqual(['Allow', 'Deny', 'Show']);
  await screenshots('prompt');

  await panel.button('Deny and say why').click();
  await field('Reason').fill('Put it in free/.');
  await screenshots('reason');
  await field('Reason').press('Enter');
  await panel.reply('The owner says: Put it in free/.');
  expect(await panel.tools.innerText()).toMatch(/Denied by you in the panel\s+Put it in free/);
  expect(existsSync(path.join(folder, 'refused.txt'))).toBe(false);
  await screenshots('denied with a reason');
});

describe('Always allow', () => {
  test('refuses a malformed rule, and keeps the mended one for the conversation', async () => {
    await panel.send('write a.md one', 'write b.md two', 'say Done.');
    await panel.button('Always allow…').click();
    expect(await field('Rule').inputValue()).toMatch(/^Edit\(.*a\.md\)$/);
    await field('Rule').fill('Edit(*.md');
    await panel.button('Save and allow').click();
    expect(await panel.prompts.getByRole('alert').innerText()).toContain('closing parenthesis');
    expect(await field('Rule').inputValue()).toBe('Edit(*.md');
    expect(existsSync(path.join(folder, 'a.md'))).toBe(false);
    await screenshots('malformed edit');

    await field('Rule').fill('Edit(*.md)');
    await field('Rule').press('Enter');
    await panel.reply('Done.');
    expect(await openLastCard()).toContain('remembered for this conversation');

    await window.newConversation();
    await panel.send('write c.md three');
    await panel.button('Deny').click();
  });

  test('keeps a rule for each part of a line in the room, until it is revoked', async () => {
    const line = 'run mkdir -p out && node --eval 1';
    await panel.send(line, 'say Done.');
    await panel.button('Always allow…').click();
    await field('Rule 2').waitFor();
    await panel.frame.getByRole('radio', { name: 'In this room' }).check();
    await screenshots('always allow');
    await panel.button('Save and allow').click();
    await panel.reply('Done.');

    await window.newConversation();
    await panel.send(line, 'say Again.');
    await panel.reply('Again.');
    expect(await openLastCard()).toContain('remembered for this room');

    await window.command('Quipu: List or Revoke Remembered Rules...');
    await window.pickRows(/Bash\(node.*For this room/).click();
    await window.screenshot('remembered rules');
    await window.page.getByRole('button', { name: 'OK', exact: true }).click();
    await window.notified('Revoked 1 rule');
    await panel.send(line);
    expect(await panel.prompts.innerText()).toContain('Rule for Bash(node');
    await panel.button('Deny').click();
  });
});

test('a denied call that got past the gate stops the turn and notifies', async () => {
  await panel.send('sneak touch forbidden.txt', 'wait');
  expect(await panel.endings('Failed').innerText()).toContain('Quipu stopped the turn');
  expect(await panel.tools.innerText()).toContain('without passing the gate, and the rules deny');
  expect(await window.notificationText('got past the gate')).toContain('forbidden.txt');
  await screenshots('bypass');
});

test('what weakens a gate shows before the first turn', async () => {
  await window.newConversation('GitHub Copilot');
  const warning = panel.card('The gate of GitHub Copilot is weakened');
  expect(await warning.innerText()).toContain('disableAllHooks');
  await screenshots('weakened gate');
});

test('Test Permission Rule explains a call as it is typed', async () => {
  await window.command('Quipu: Test Permission Rule');
  await window.pick('Read(.env)');
  await window.pickRows(/deny.*env-files/).waitFor();

  await window.pickInput.fill('Bash(npm');
  await window.pickRows('is not a call').waitFor();
  await window.pickInput.fill('Bash(ls $(pwd) && touch forbidden.txt)');
  await window.pickRows('Part: allow').first().waitFor();
  await window.screenshot('test rule');
  await expect
    .poll(() => window.pickRows().first().innerText())
    .toMatch(/deny.*forbidden\*\) in user/s);
  await window.pickInput.press('Escape');
});

test('a change to user settings applies to the next call of a running turn', async () => {
  const { settings } = editor.server;
  await panel.send('write first.txt x', 'read .env', 'say Done.');
  await panel.prompts.waitFor();
  // The caution about the misspelt name shows that the editor has read the file.
  const permissions = { withoutDefaults: ['env-files', 'sodu'] };
  await window.replaceUserSettings({ ...settings, 'quipu.permissions': permissions });
  await caution().waitFor();
  await panel.button('Allow').click();
  await panel.reply('Done.');
  expect(await openLastCard()).toContain('a read inside the folder');

  await window.replaceUserSettings(settings);
  await caution().waitFor({ state: 'hidden' });
});

describe('a repository’s settings', () => {
  function configure(settings: Settings): void {
    editor.folder('project', { '.vscode/settings.json': JSON.stringify(settings) });
  }

  afterEach(async () => {
    configure({});
    await caution().waitFor({ state: 'hidden' });
  });

  test('tighten the rules from the next call on, and cannot loosen them', async () => {
    configure({
      'quipu.permissions': {
        preset: 'bypass',
        allow: ['Edit'],
        deny: ['Edit(free/**)'],
        withoutDefaults: ['env-files'],
      },
    });
    expect(await caution().innerText()).toContain('can only tighten');

    await panel.send('write free/b.txt x', 'read .env', 'write asked.txt x', 'say Done.');
    await panel.button('Deny').click();
    await panel.reply('Done.');
    expect(await panel.tools.locator('.verdict').allInnerTexts()).toEqual([
      expect.stringContaining('Edit(free/**) in the repository’s settings'),
      expect.stringContaining('Denied by a rule'),
      expect.stringContaining('Denied by you'),
    ]);
  });

  test('with a malformed rule fail closed, and notify once', async () => {
    configure({ 'quipu.permissions': { deny: ['Edit(dist'] } });
    expect(await caution().innerText()).toContain('"Edit(dist"');
    await window.notified('is malformed');
    await screenshots('malformed rule');
    await window.clearNotifications();

    await panel.send('write free/c.txt x', 'say Done.');
    await panel.reply('Done.');
    expect(await panel.tools.innerText()).toContain('the malformed rule');
    await window.openNotificationCentre();
    expect(await window.notifications().count()).toBe(0);
  });

  test('launch their own command only once it is accepted', async () => {
    const theirs = editor.folder('theirs');
    configure({
      'quipu.agentServers': { scripted: { ...scriptedServer(theirs), env: { MODE: 'a b' } } },
      // Its caution shows that the editor has read the file.
      'quipu.permissions': { allow: ['Edit'] },
    });
    await caution().waitFor();
    await window.newConversation();
    const command = await panel.card('scripted needs your consent').locator('pre').innerText();
    expect(command).toMatch(/^MODE='a b' /);
    expect(command).toContain(`--state ${theirs}`);
    await screenshots('consent');

    await window.clickInTree(window.treeRows('Needs consent'));
    await window.page.getByRole('button', { name: 'Review Launch Command...' }).click();
    const dialog = window.page.locator('.monaco-dialog-box');
    expect(await dialog.innerText()).toContain(command);
    await window.screenshot('consent dialog');
    await dialog.getByRole('button', { name: 'Cancel' }).click();
    expect(agentPids(theirs)).toEqual([]);

    await panel.button('Accept').click();
    await panel.send('hello');
    await panel.reply('You said: hello');
    expect(promptsSeen(theirs)).toHaveLength(1);
  });
});

/** A completed call names its rule once it is opened. Answers with the card's text. */
async function openLastCard(): Promise<string> {
  const card = panel.tools.last();
  await card.getByRole('button', { expanded: false }).press('Enter');
  return card.innerText();
}

function caution(): Locator {
  return panel.card('Check the permission settings');
}

function field(name: string): Locator {
  return panel.frame.getByRole('textbox', { name, exact: true });
}

/** Also checks that the state fits the narrowest side bar. */
async function screenshots(name: string): Promise<void> {
  expect(await window.reviewLooks(name)).toEqual([]);
  await window.setSideBarWidth(220);
  await expect.poll(() => panel.scroller.evaluate((box) => box.clientWidth)).toBeLessThan(230);
  expect(await panel.scroller.evaluate((box) => box.scrollWidth - box.clientWidth)).toBe(0);
  await window.setSideBarWidth(420);
}
