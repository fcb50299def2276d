import { beforeAll, expect, test, vi } from 'vitest';
import type { RoomClient } from '../../src/room/client';
import { inRoom } from '../support/editor/agent-list';
import { useEditor } from '../support/editor/editor';
import type { Panel } from '../support/editor/panel';
import { PATIENCE, type Workbench } from '../support/editor/workbench';
import { Chat } from '../support/room';
import { scriptedServer } from '../support/scripted-agent';
import { Member } from '../support/team';

const editor = useEditor(() => ({ settings }));
const settings = {
  'quipu.defaultAgentType': 'scripted',
  'quipu.agentServers': { scripted: scriptedServer(editor.folder('agent'), '--tools') },
  'quipu.permissions': { allow: ['Bash(seq *)'] },
  'quipu.loopGuardTurns': 3,
};
const folder = editor.folder('project', {
  'notes.txt': 'of the project\n',
  'api/notes.txt': 'of the api\n',
});
let window: Workbench;
let panel: Panel;

/** Ada works in a subfolder, and Old has been removed. */
async function prepareTeam(room: RoomClient) {
  const old = await Member.add(room, 'Old');
  const { scope } = await room.run({ type: 'newConversation', agent: old.id });
  const chat = await Chat.watch(room, scope);
  await chat.send('say Farewell.');
  await vi.waitUntil(() => chat.endings.length > 0, PATIENCE);
  await old.run('removeAgent');
  await Member.add(room, 'Bob');
  const ada = await Member.add(room, 'Ada', { folder: 'api' });
  await room.run({ type: 'newConversation', agent: ada.id });
}

beforeAll(async () => {
  await inRoom(editor, folder, prepareTeam);
  window = await editor.open(folder);
  panel = window.panel;
  await window.command('Quipu: Show Conversation');
});

test('links and mentions start from the agent’s own folder', async () => {
  await panel.send('say See `notes.txt:1`.');
  await panel.replies.getByText('notes.txt:1').click();
  await window.page.locator('.view-line', { hasText: 'of the api' }).waitFor();

  await panel.composer.pressSequentially('@notes');
  await expect.poll(() => panel.frame.getByRole('option').allInnerTexts()).toEqual(['notes.txt']);
  await panel.composer.fill('');
});

test('an output too long for its card opens whole in an editor', async () => {
  await panel.send('run seq 100001 105000');
  await panel.frame.getByRole('button', { name: /seq 100001 105000: Completed/ }).click();
  await panel.button('Open the whole output').click();
  await window.page.locator('.view-line', { hasText: '100001' }).click();
  await window.page.keyboard.press('Control+G');
  await window.pickInput.fill(':2500');
  await window.pickRows('2500').click();
  await expect.poll(() => window.page.locator('.view-line').allInnerTexts()).toContain('102500');
});

test('Find reaches the middle of that output, and opens it there', async () => {
  await panel.composer.press('ControlOrMeta+f');
  const field = panel.frame.getByRole('textbox', { name: 'Find in conversation' });
  await field.fill('103000');
  await panel.frame.getByRole('search').getByText('1 of 1').waitFor();
  await panel.button('Open it there').click();
  const statusBar = window.page.locator('.part.statusbar');
  await expect.poll(() => statusBar.innerText()).toContain('Ln 3000, Col 7 (6 selected)');
  await window.screenshot('find in a long output');
  await field.press('Escape');
});

test('another agent’s messages are named, and the loop guard’s pause can be lifted', async () => {
  const fromBob = panel.frame.getByRole('article', { name: 'From Bob' });
  const pause = panel.card('Delivery is paused');
  await panel.send('volley Bob');
  await pause.waitFor();
  await expect.poll(() => fromBob.count()).toBe(1);
  // The second names Bob by his id.
  await expect.poll(() => panel.tools.filter({ hasText: 'Message Bob: volley' }).count()).toBe(2);
  const lastTurn = panel.frame.getByRole('group', { name: 'Attribution' }).last();
  expect(await lastTurn.getByRole('button', { name: 'Copy reply' }).count()).toBe(0);
  await window.clearNotifications();
  expect(await window.reviewLooks('paused delivery')).toEqual([]);

  await pause.getByRole('button', { name: 'Continue' }).click();
  await expect.poll(() => fromBob.count()).toBe(3);
});

test('a removed agent’s conversation can be found and read, and goes on once restored', async () => {
  await window.command('Quipu: Search Conversations...');
  await window.page.locator('.quick-input-title', { hasText: 'Search Conversations' }).waitFor();
  await window.pickInput.fill('Farewell');
  // The message and the reply come after the title, and the redrawing would lose a click.
  await expect.poll(() => window.pickRows('Farewell').count()).toBe(3);
  await window.pickRows('Farewell').first().click();
  await panel.card('Removed agent').waitFor();
  await panel.reply('Farewell.');
  expect(await panel.composer.count()).toBe(0);
  expect(await window.reviewLooks('removed agent')).toEqual([]);

  await panel.button('Restore Agent').click();
  await panel.send('say Back again.');
  await panel.reply('Back again.');
});
