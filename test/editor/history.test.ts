import type { Locator } from 'playwright-core';
import { beforeAll, describe, expect, test } from 'vitest';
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
let panel: Panel;

beforeAll(async () => {
  window = await editor.open(editor.folder('project'));
  panel = window.panel;
});

async function begin(title: string): Promise<void> {
  await window.newConversation();
  await panel.send(title);
  await panel.reply('You said:');
  await panel.idle();
}

// Each test goes on from the one before.
describe('history', () => {
  test('the list has each conversation with its title and age', async () => {
    await begin('Trip to Lisbon');
    await panel.send('say Take the night train.', 'many 300');
    await panel.reply('Answer 150');
    await begin('Train the model');

    await expect
      .poll(() => window.treeRows().allInnerTexts())
      .toEqual([
        expect.stringContaining('Dashboard'),
        expect.stringContaining('Pull Requests'),
        expect.stringContaining('scripted'),
        expect.stringMatching(/Train the model\s*Idle · (now|\dm ago)/),
        expect.stringMatching(/Trip to Lisbon.*· (now|\dm ago)/s),
      ]);
  });

  test('Rename refuses an empty title and keeps another', async () => {
    await window.openMenu(window.treeRows('Trip to Lisbon'));
    await window.chooseInMenu('Rename Conversation...');
    await expect.poll(() => window.pickInput.inputValue()).toBe('Trip to Lisbon');
    await window.pickInput.fill(' ');
    await window.page.locator('.quick-input-message', { hasText: 'A title needs 1 to' }).waitFor();
    await window.pickInput.fill('Holiday $(plan)');
    await window.pickInput.press('Enter');
    await window.treeRows('Holiday').waitFor();
    await expect.poll(() => window.treeRows('Lisbon').count()).toBe(0);
  });

  test('an archived conversation is out of the way, and menus offer what applies', async () => {
    const offered = await window.openMenu(window.treeRows('Holiday'));
    expect(offered).toContain('Archive Conversation');
    expect(offered).not.toContain('Unarchive Conversation');
    expect(offered).not.toContain('Stop Turn');
    await window.screenshot('conversation menu');
    await window.chooseInMenu('Archive Conversation');
    await window.treeRows('Archived').waitFor();
    await expect.poll(() => window.treeRows('Holiday').count()).toBe(0);

    await window.clickInTitle('Conversation', 'Switch Conversation');
    await window.pickRows('Holiday').waitFor();
    await expect
      .poll(() => window.pickRows().last().innerText())
      .toMatch(/Holiday \$\(plan\).*Archived/s);
    await window.screenshot('switch conversation');
    await window.pick('Holiday $(plan)');
    await panel.reply('Answer 150');

    await window.command('Quipu: Unarchive Conversation');
    await window.treeRows('Archived').waitFor({ state: 'hidden' });
    await window.clickInTree(window.treeRows('Train the model'));
    await panel.reply('You said: Train the model');
  });

  test('a search covers titles and content, and leads to a row far back', async () => {
    await window.command('Quipu: Search Conversations...');
    await window.pickRows('Holiday').waitFor();
    await window.pickInput.fill('zeppelin');
    await window.pickRows('Nothing matches.').waitFor();
    await window.pickInput.fill('answer');
    await window.pickRows('Answer 150').waitFor();

    await window.pickInput.fill('');
    await window.pickInput.pressSequentially('TRAIN');
    const hit = window.pickRows('Take the night train.').first();
    await expect.poll(() => window.pickRows().count()).toBe(5);
    expect(await hit.innerText()).toContain('Holiday');
    await expect.poll(() => window.pickRows().first().innerText()).toContain('Train the model');
    await window.screenshot('search conversations');

    await hit.click();
    await panel.reply('Take the night train.');
    await expect.poll(() => findField().inputValue()).toBe('TRAIN');
    await findField().press('Escape');
  });

  test('Find in Conversation opens the find bar', async () => {
    await findField().waitFor({ state: 'hidden' });
    await window.command('Quipu: Find in Conversation');
    await expect.poll(() => findField().and(panel.frame.locator(':focus')).count()).toBe(1);
  });

  test('Export opens the Markdown as an untitled document', async () => {
    await window.command('Quipu: Export as Markdown');
    const lines = window.page.locator('.editor-instance .view-lines');
    await expect.poll(() => lines.innerText()).toMatch(/#\sHoliday[^]*Take\sthe\snight\strain/);
    await window.command('View: Revert and Close Editor');
  });
});

describe('being told', () => {
  const status = (): Locator => window.page.locator('.statusbar-item', { hasText: 'waiting' });
  const badge = (): Locator =>
    window.page.locator('.activitybar .badge[aria-label*="Quipu"] .badge-content');

  test('a badge and the status bar count what waits, and lead to it', async () => {
    await begin('Builder');
    await panel.send('run touch built.txt', 'say Built.');
    await expect.poll(() => status().innerText()).toContain('1 approval waiting');
    await begin('Asker');
    await panel.send('question');
    await expect.poll(() => status().innerText()).toContain('1 approval and 1 question waiting');
    await expect.poll(() => badge().innerText()).toBe('2');
    await window.treeRows('Needs an answer').waitFor();
    expect(await window.notifications('has a question').count()).toBe(0);

    await status().click();
    await window.pickRows('How should I set up the project?').waitFor();
    await window.screenshot('waiting');
    await window.pickRows('touch built.txt').click();
    await panel.button('Allow').click();
    await panel.reply('Built.');
    await expect.poll(() => badge().innerText()).toBe('1');
  });

  test('a question out of sight is told of', async () => {
    await window.openNotificationCentre();
    await window.answer('scripted has a question in “Asker”: How should I', 'Show');
    await panel.frame.getByText('How should I set up the project?').first().waitFor();

    await window.clearNotifications();
    await window.command('View: Show Explorer');
    await status().click();
    await panel.composer.waitFor();
    await window.command('Quipu: Stop Turn');
    await status().waitFor({ state: 'hidden' });
    await expect.poll(() => badge().isVisible()).toBe(false);
  });

  /** Lets the turn go on only once the panel is hidden. */
  async function endOutOfSight(lastStep: string): Promise<void> {
    await panel.send('run touch gate.txt', lastStep);
    await panel.prompts.waitFor();
    await window.command('View: Show Explorer');
    await window.openNotificationCentre();
    await window.answer('touch gate.txt', 'Allow');
  }

  test('an end is told of only when out of sight, and its text stays inert', async () => {
    await begin('[Worker](command:quipu.showLog)');
    await window.openNotificationCentre();
    expect(await window.notifications('finished in').count()).toBe(0);
    await window.clearNotifications();

    await endOutOfSight('say Done.');
    await window.answer('scripted finished in “[Worker]', 'Show');
    await panel.reply('Done.');

    await window.clearNotifications();
    await endOutOfSight('fail See [this](command:workbench.action.quit).');
    const failure = window.notifications('scripted failed in');
    expect(await failure.innerText()).toContain('See [this]');
    expect(await failure.locator('.notification-list-item-message a').count()).toBe(0);
    await window.screenshot('failed out of sight');
    await window.answer('scripted failed in', 'Show');
    await panel.endings('Failed').waitFor();
  });

  test('a setting turns off the notifications of a finish', async () => {
    await window.clearNotifications();
    await window.replaceUserSettings({
      ...editor.server.settings,
      'quipu.finishNotifications': false,
    });
    await panel.send('run touch quiet.txt', 'say Quietly done.');
    await panel.prompts.waitFor();
    await window.newConversation();
    await window.openNotificationCentre();
    await window.answer('touch quiet.txt', 'Allow');
    await window.treeRows(/Worker.*Idle/s).waitFor();
    await window.openNotificationCentre();
    expect(await window.notifications('finished in').count()).toBe(0);
  });
});

function findField(): Locator {
  return panel.frame.getByRole('search').locator('input');
}
