import * as vscode from 'vscode';
import { messageOf } from '../../common/errors';
import { botOfToken } from '../../discord/gateway/token';
import type { BotSettings } from '../../discord/settings';
import type { BotAccount } from '../../discord/setup/account';
import { choosePartner } from '../new-conversation';
import { inertText } from '../notification-text';
import { check } from './check';
import type { FolderSetup } from './folder-setup';
import { pickPlace } from './pick-place';
import { pickServer } from './pick-server';
import { botsInUse, isSetUp, withFolder, type Place, type Setting } from './setting-edits';

export const TITLE = 'Connect Discord';

/** Asks for all that is still unknown, and stores nothing before the last answer. */
export async function addBot(setup: FolderSetup, account: BotAccount): Promise<void> {
  const { name, tokenEnv } = await identify(setup, account);
  if (setup.settings?.bots.some((bot) => bot.name === name)) {
    await setup.tokens.store(name, account.token);
    void vscode.window.showInformationMessage(
      inertText(`${name} is connected to this folder already. It now has this token.`),
    );
    return;
  }
  const place = await placeFor(setup, account);
  const agent = place && (await pickAgent(setup, name));
  if (!agent) {
    return;
  }
  const bot = { name, ...agent, tokenEnv };
  const edit = (setting: Setting): Setting =>
    withFolder(setting, setup.folder, place, [...(setup.settings?.bots ?? []), bot]);
  const save = (): Promise<void> =>
    setup.tokens.isFromEnvironment(bot)
      ? setup.rewrite(edit)
      : setup.rewriteWithToken(name, account.token, edit);
  if (await persist(save)) {
    await announce(setup, account, bot);
  }
}

/** Discord shows a token only once, so a settings file that cannot be written must not cost it. */
async function persist(save: () => Promise<void>): Promise<boolean> {
  for (;;) {
    try {
      await save();
      return true;
    } catch (error) {
      if (!(await vscode.window.showErrorMessage(inertText(messageOf(error)), 'Try Again'))) {
        return false;
      }
    }
  }
}

/** A token is stored by name, so a known bot keeps its own, and another must not take it. */
async function identify(
  setup: FolderSetup,
  { bot, token }: BotAccount,
): Promise<Pick<BotSettings, 'name' | 'tokenEnv'>> {
  const known = botsInUse(setup.setting);
  for (const each of known) {
    const access = await setup.accessOf(each);
    if (access ? botOfToken(access.token) === botOfToken(token) : each.name === bot.name) {
      return each;
    }
  }
  let name = bot.name;
  for (let count = 2; known.some((each) => each.name === name); count++) {
    name = `${bot.name} ${count}`;
  }
  return { name };
}

/** The bots of a folder share its channel. */
async function placeFor(setup: FolderSetup, account: BotAccount): Promise<Place | undefined> {
  const { settings, setting } = setup;
  if (!settings) {
    return pickPlace(account, TITLE, isSetUp(setting) ? setting.ownerId : undefined);
  }
  const isInvited = (await account.servers()).length > 0 || (await pickServer(account, TITLE));
  return isInvited && (await check(account, settings, ['Connect Anyway'])) ? settings : undefined;
}

async function pickAgent(
  { room }: FolderSetup,
  name: string,
): Promise<Pick<BotSettings, 'agent' | 'agentType'> | undefined> {
  if (room.exists) {
    await room.open();
  }
  const placeHolder = `Which agent does ${name} speak for?`;
  const partner = await choosePartner(room, { title: TITLE, placeHolder, ignoreFocusOut: true });
  // For a type, the bridge adds an agent with the bot's name.
  return partner && (partner.agent ? { agent: partner.name } : { agentType: partner.agentType });
}

async function announce(setup: FolderSetup, account: BotAccount, bot: BotSettings): Promise<void> {
  const { holder } = await setup.room.open();
  const text =
    holder.kind === 'server'
      ? 'Discord is set up, but "quipu serve" holds this folder and goes by its own settings. ' +
        `${bot.name} connects from here when that ends.`
      : `Discord is set up. Mention @${account.bot.name} in the channel, or run "Mirror to Discord" on a conversation.`;
  void vscode.window.showInformationMessage(inertText(text));
}
