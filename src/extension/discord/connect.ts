import * as vscode from 'vscode';
import { botOfToken } from '../../discord/gateway/token';
import type { BotSettings } from '../../discord/settings';
import { BotAccount } from '../../discord/setup/account';
import { BadTokenError } from '../../discord/setup/reader';
import { offer, type Choice } from '../choices';
import { confirm } from '../confirm';
import { inertText } from '../notification-text';
import { pickText } from '../pick-text';
import { whileBusy } from '../while-busy';
import { addBot, TITLE } from './add-bot';
import { askToken } from './ask-token';
import { check } from './check';
import type { FolderSetup } from './folder-setup';
import { pickPlace } from './pick-place';
import { botsInUse, withFolder } from './setting-edits';

/** Sets a folder up, or offers what can be changed about one that is. */
export async function connect(setup: FolderSetup): Promise<void> {
  const own = setup.settings?.bots ?? [];
  const elsewhere = botsInUse(setup.setting).filter(
    ({ name }) => !own.some((bot) => bot.name === name),
  );
  if (own.length + elsewhere.length === 0) {
    return addNewBot(setup);
  }
  const choices: Choice[] = [
    { label: '$(add) Add a Bot...', run: () => addNewBot(setup) },
    ...elsewhere.map((bot) => ({
      label: `$(hubot) Use ${pickText(bot.name)} Here Too...`,
      description: 'It serves one open folder at a time',
      run: () => withAccount(setup, bot, (account) => addBot(setup, account)),
    })),
    ...own.map((bot) => replacing(setup, bot)),
    ...own.slice(0, 1).map((bot) => ({
      label: '$(edit) Change the Channel or the Owner...',
      run: () => withAccount(setup, bot, (account) => move(setup, account)),
    })),
  ];
  await offer(choices, { title: TITLE, placeHolder: `Discord in ${setup.room.folder.name}` });
}

export function replacing(setup: FolderSetup, bot: BotSettings): Choice {
  const label = `$(key) Replace the Token of ${pickText(bot.name)}...`;
  return { label, run: () => replaceToken(setup, bot) };
}

/** Asks Discord what is wrong with a bot, and lets it try again once nothing is. */
export function recheck(setup: FolderSetup, bot: BotSettings): Promise<void> {
  return withAccount(setup, bot, async (account) => {
    if (await check(account, setup.required)) {
      await setup.reload();
      const text = `Discord finds nothing wrong with ${bot.name}’s token, intent and permissions.`;
      void vscode.window.showInformationMessage(inertText(text));
    }
  });
}

/** Asks for a token if the bot has none that Discord accepts. */
export async function withAccount(
  setup: FolderSetup,
  bot: BotSettings,
  task: (account: BotAccount) => Promise<void>,
): Promise<void> {
  const access = await setup.accessOf(bot);
  const opened = await whileBusy('Asking Discord', async () => {
    try {
      return access && (await BotAccount.open(access));
    } catch (error) {
      if (error instanceof BadTokenError) {
        return undefined;
      }
      throw error;
    }
  });
  const account = opened ?? (await replaceToken(setup, bot));
  if (account) {
    await task(account);
  }
}

async function addNewBot(setup: FolderSetup): Promise<void> {
  const account = await askToken(TITLE, setup.apiUrl);
  if (account) {
    await addBot(setup, account);
  }
}

async function replaceToken(setup: FolderSetup, bot: BotSettings): Promise<BotAccount | undefined> {
  const { name, tokenEnv = '' } = bot;
  if (setup.tokens.isFromEnvironment(bot)) {
    throw new Error(
      `${name} takes its token from the environment variable ${tokenEnv}. ` +
        'Put a valid one there and restart the editor, or remove "tokenEnv" from the setting.',
    );
  }
  const account = await askToken(`A New Token for ${name}`, setup.apiUrl);
  if (!account) {
    return undefined;
  }
  const earlier = await setup.tokens.stored(name);
  const isAnother = earlier !== undefined && botOfToken(earlier) !== botOfToken(account.token);
  const question = `This token is of another bot, ${account.bot.name}. Use it in place of ${name}?`;
  if (
    isAnother &&
    !(await confirm(question, 'Replace', `It cannot edit what ${name} has posted.`))
  ) {
    return undefined;
  }
  await setup.tokens.store(name, account.token);
  return account;
}

async function move(setup: FolderSetup, account: BotAccount): Promise<void> {
  const place = await pickPlace(account, TITLE, setup.required.ownerId);
  if (place) {
    await setup.rewrite((setting) => withFolder(setting, setup.folder, place, setup.required.bots));
  }
}
