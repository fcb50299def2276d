import { existsSync } from 'node:fs';
import path from 'node:path';
import type { Locator } from 'playwright-core';
import { afterAll, afterEach, beforeAll, expect, test, vi } from 'vitest';
import type { TestBot } from '../support/discord/community';
import type { Channel, Message } from '../support/discord/model';
import { DiscordServer } from '../support/discord/server';
import { useEditor } from '../support/editor/editor';
import type { Panel } from '../support/editor/panel';
import { PATIENCE, WIDTHS, type Workbench } from '../support/editor/workbench';
import { until } from '../support/room';
import { scriptedServer } from '../support/scripted-agent';

const editor = useEditor(async () => {
  discord = await DiscordServer.listen();
  bot = discord.addBot('scout', { isInvited: false, hasMessageContent: false });
  return {
    settings: {
      'quipu.defaultAgentType': 'scripted',
      'quipu.agentServers': { scripted: scriptedServer(editor.folder('agent')) },
      'quipu.approvalNotifications': 'outOfSight',
      'quipu.discord': { apiUrl: discord.apiUrl },
    },
  };
});
const folder = editor.folder('project');
let discord: DiscordServer;
let bot: TestBot;
let window: Workbench;
let panel: Panel;
let status: Locator;
let dialog: Locator;
let thread: Channel;

beforeAll(async () => {
  // The repository would like to name the owner, and to be sent the token.
  const wish = {
    apiUrl: `${discord.apiUrl}/repository`,
    ownerId: discord.stranger.id,
    channelId: discord.channel.id,
    bots: [{ name: 'scout' }],
  };
  editor.folder('project', { '.vscode/settings.json': JSON.stringify({ 'quipu.discord': wish }) });
  window = await editor.open(folder);
  panel = window.panel;
  status = window.page.locator('.statusbar-item', { hasText: 'Discord:' });
  dialog = window.page.locator('.monaco-dialog-box');
});

afterEach(() => discord.expectWellFormed());
afterAll(() => discord.close());

const setting = () => editor.server.settings['quipu.discord'];
const statusSays = (text: string | RegExp) => status.filter({ hasText: text }).waitFor();
const press = (name: string) => dialog.getByRole('button', { name, exact: true }).click();

async function enterToken(token: string): Promise<void> {
  const box = window.page.locator('.quick-input-box input[type=password]:visible');
  await box.fill(token);
  await box.press('Enter');
}

/** The next request for approval, in the thread or in the owner's DMs. */
function cardFor(command: string): Promise<Message> {
  const isIt = ({ text, buttons }: Message) => text.includes(command) && buttons.includes('Allow');
  return until(() => discord.messages.find(isIt));
}

test('a wrong token is named, and a set-up that is given up stores nothing', async () => {
  await window.command('Quipu: Connect Discord');
  await enterToken('not.the.token');
  await window.page.locator('.quick-input-message', { hasText: 'does not accept' }).waitFor();
  await window.screenshot('discord token');

  await enterToken(bot.token);
  await window.pickRows('Open the Invite Link').waitFor();
  await window.pickInput.press('Escape');

  expect(setting()).toEqual({ apiUrl: discord.apiUrl });
  expect(await status.count()).toBe(0);
});

test('the set-up invites the bot, names what to fix, and connects', async () => {
  const { channel, owner } = discord;
  discord.addChannel('general');
  await window.command('Quipu: Connect Discord');
  await enterToken(bot.token);
  const invite = await window.pickRows('Open the Invite Link').innerText();
  expect(invite).toContain(`client_id=${bot.id}`);
  await window.screenshot('discord invite');

  discord.invite(bot);
  discord.withhold(bot, 'PinMessages');
  await window.pick('#agents');
  await window.pickRows('Owns the application').waitFor();
  await window.screenshot('discord owner');
  await window.pick('olive');
  expect(await dialog.innerText()).toMatch(/Message Content Intent[^]*lacks Pin Messages/);
  await window.screenshot('discord check');

  bot.hasMessageContent = true;
  discord.withhold(bot);
  await press('Check Again');
  await window.pick('scripted');
  await statusSays('connected');

  expect(setting()).toEqual({
    apiUrl: discord.apiUrl,
    ownerId: owner.id,
    channelId: channel.id,
    bots: [{ name: 'scout', agentType: 'scripted' }],
    rooms: { [folder]: {} },
  });
  expect(bot.logins).toBe(1);
});

test('a mention appears in the panel, where an approval from Discord shows as settled', async () => {
  const { channel, owner } = discord;
  await window.showQuipu();
  const asked = owner.say(channel, `${bot.mention} run touch phone.txt\nsay Touched it.`);
  thread = await discord.thread(asked);
  await window.clickInTree(window.treeRows(/touch phone\.txt.*Discord/));
  await panel.prompts.filter({ hasText: 'touch phone.txt' }).waitFor();

  owner.click(await cardFor('touch phone.txt'), 'Allow');

  await panel.reply('Touched it.');
  expect(await panel.tools.innerText()).toContain('Allowed by you in Discord');
  expect(existsSync(path.join(folder, 'phone.txt'))).toBe(true);
  const reply = await discord.message(thread, /^Touched it\.[^]*traced from/);
  expect(reply.text).toMatch(/traced from .*message.* · 1 tool · approved by/);
  await expect.poll(() => asked.reactionsOf(bot)).toEqual(['🏁']);
});

test('a guest is heard once admitted, and is named in the panel', async () => {
  const { human } = discord;
  await window.command('Quipu: Admit Discord Guest...');
  await window.pick('A Person...');
  await window.page.getByPlaceholder('Type a name or a user id').fill('han');
  await window.pick('hana');
  await press('Admit');
  // Another roster takes another login, and what is said before that is done is not heard.
  await until(() => bot.logins === 2);
  await statusSays('connected');

  human.say(thread, `${bot.mention} say Hello, Hana.`);

  await panel.frame.getByRole('article', { name: 'hana (guest) in Discord' }).waitFor();
  await panel.reply('Hello, Hana.');
  await window.clearNotifications();
  expect(await window.reviewLooks('discord conversation')).toEqual([]);
});

test('a conversation is mirrored, and an approval from the panel shows as settled there', async () => {
  await window.newConversation();
  await panel.send('say Begun at the desk.');
  await panel.reply('Begun at the desk.');
  await window.command('Quipu: Mirror to Discord');
  await window.notified('is mirrored to Discord');
  thread = discord.threads.at(-1);
  await discord.message(thread, 'Begun at the desk.');

  await panel.send('run touch desk.txt', 'say Touched that too.');
  const card = await cardFor('touch desk.txt');
  await panel.button('Allow').click();

  await discord.message(thread, /^Touched that too\.[^]*approved by/);
  await expect.poll(() => card.text).toMatch(/Allowed.*in the panel/);
  expect(card.buttons).toEqual([]);
});

test('the status item follows an outage, which holds up no turn and loses nothing', async () => {
  discord.beginOutage({ resumable: true });
  await statusSays('offline');
  await panel.send('say Written offline.');
  await panel.reply('Written offline.');
  await statusSays(/offline, \d+ posts? waiting/);
  await window.clearNotifications();
  await window.setSideBarWidth(WIDTHS.narrow);
  // A tooltip may close when its text changes.
  await vi.waitFor(async () => {
    await window.page.mouse.move(0, 0);
    await status.hover();
    const tooltip = window.page.locator('.monaco-hover', { hasText: 'scout: offline' });
    await tooltip.waitFor({ timeout: 5000 });
  }, PATIENCE);
  await window.screenshot('discord offline');

  discord.endOutage();

  await statusSays('connected');
  await discord.message(thread, /^Written offline\./);
  expect(thread.texts.filter((text) => text.startsWith('Written offline.'))).toHaveLength(1);
});

test('a token that was reset is replaced from the status item', async () => {
  const token = discord.resetToken(bot);
  await statusSays('failed');
  await status.click();
  const fix = window.pickRows('Replace the Token of scout');
  expect(await fix.innerText()).toContain('does not accept the token');
  await window.screenshot('discord status menu');

  await fix.click();
  await enterToken(token);

  await statusSays('connected');
});

test('a second bot joins the folder, and a guest is removed', async () => {
  const smith = discord.addBot('smith');
  await window.command('Quipu: Connect Discord');
  await window.pick('Add a Bot...');
  await enterToken(smith.token);
  await window.pick('scout');
  await until(() => smith.logins === 1);

  await window.command('Quipu: Remove Discord Guest...');
  await window.pick('@hana');

  const bots = [{ name: 'scout' }, { name: 'smith', agent: 'scout' }];
  await expect.poll(setting).toMatchObject({ rooms: { [folder]: { bots, humans: [] } } });
  await until(() => smith.logins === 2);
  await statusSays('connected');
});

test('mirroring stops from the list, and disconnecting leaves only the address', async () => {
  const row = window.treeRows('Begun at the desk');
  const menu = await window.openMenu(row);
  expect(menu.filter((label) => /Discord|Mirror/.test(label))).toEqual([
    'Open Discord Thread',
    'Stop Mirroring',
  ]);
  await window.chooseInMenu('Stop Mirroring');
  await row.filter({ hasNotText: 'Discord' }).waitFor();

  await window.command('Quipu: Disconnect Discord');
  await window.pick('All of them');
  await press('Disconnect');

  await status.waitFor({ state: 'hidden' });
  await expect.poll(setting).toEqual({ apiUrl: discord.apiUrl });
  await expect.poll(() => discord.gateway.connectionsOf(bot)).toBe(0);
});
