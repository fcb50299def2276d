import { Routes, type APITextChannel, type APIUser } from 'discord-api-types/v10';
import * as vscode from 'vscode';
import type { BotAccount, Named } from '../../discord/setup/account';
import { readerFor } from '../../discord/setup/reader';
import { offer } from '../choices';
import { confirm } from '../confirm';
import { inertText } from '../notification-text';
import { pickText } from '../pick-text';
import { whileBusy } from '../while-busy';
import { withAccount } from './connect';
import type { FolderSetup } from './folder-setup';
import { pickPerson } from './pick-person';

const TITLE = 'Admit Discord Guest';
/** Taking somebody off the roster must not wait long for Discord. */
const NAMES_WITHIN_MS = 3000;
const KINDS = { humans: 'Person', peers: 'Bot' } as const;

type List = keyof typeof KINDS;
type Ask = (setup: FolderSetup, account: BotAccount) => Promise<Named | undefined>;

export async function admitGuest(setup: FolderSetup): Promise<void> {
  const [bot] = setup.required.bots;
  const admitting = (list: List, ask: Ask) => () =>
    bot &&
    withAccount(setup, bot, async (account) => admit(setup, list, await ask(setup, account)));
  await offer(
    [
      { label: '$(person) A Person...', run: admitting('humans', askPerson) },
      { label: '$(hubot) Somebody Else’s Bot...', run: admitting('peers', askPeer) },
    ],
    { title: TITLE, placeHolder: 'A guest can prompt your agents, but never approve a call' },
  );
}

export async function removeGuest(setup: FolderSetup): Promise<void> {
  const settings = setup.required;
  const guests = (['humans', 'peers'] as const).flatMap((list) =>
    (settings[list] ?? []).map((id) => ({ list, id })),
  );
  if (guests.length === 0) {
    void vscode.window.showInformationMessage('No guest is admitted.');
    return;
  }
  const items = Promise.all(
    guests.map(async ({ list, id }) => ({
      label: pickText((await usernameOf(setup, id)) ?? id),
      description: `${KINDS[list]} · ${id}`,
      list,
      id,
    })),
  );
  const placeHolder = 'Who should no longer be heard?';
  const guest = await vscode.window.showQuickPick(items, { placeHolder, matchOnDescription: true });
  if (guest) {
    await setup.change((now) => ({
      [guest.list]: now[guest.list]?.filter((id) => id !== guest.id),
    }));
  }
}

async function admit(setup: FolderSetup, list: List, guest: Named | undefined): Promise<void> {
  if (!guest) {
    return;
  }
  const { ownerId, [list]: admitted = [] } = setup.required;
  if ([ownerId, ...admitted].includes(guest.id)) {
    void vscode.window.showInformationMessage(inertText(`${guest.name} is heard already.`));
    return;
  }
  const isConfirmed = await confirm(
    `Admit ${guest.name}?`,
    'Admit',
    `They can prompt the agents of ${setup.room.folder.name} through Discord, and so learn ` +
      'whatever those may read without asking. Every other call of their turns asks you.',
  );
  if (isConfirmed) {
    await setup.change((now) => ({ [list]: [...(now[list] ?? []), guest.id] }));
  }
}

async function askPerson(setup: FolderSetup, account: BotAccount): Promise<Named | undefined> {
  const get = readerFor({ token: account.token, apiUrl: setup.apiUrl });
  const { guild_id: guildId = '' } = await whileBusy('Asking Discord', () =>
    get<APITextChannel>(Routes.channel(setup.required.channelId)),
  );
  const person = await pickPerson(account, { title: TITLE, question: 'Who?', guildId });
  return person && { id: person.id, name: `@${person.username}` };
}

async function askPeer(setup: FolderSetup, account: BotAccount): Promise<Named | undefined> {
  const typed = await vscode.window.showInputBox({
    title: TITLE,
    prompt: 'The bot’s user id. With Developer Mode on in Discord, its menu has Copy User ID.',
    ignoreFocusOut: true,
    validateInput: (text) => (/^\d{15,20}$/.test(text.trim()) ? '' : 'An id has 15 to 20 digits.'),
  });
  if (typed === undefined) {
    return undefined;
  }
  const get = readerFor({ token: account.token, apiUrl: setup.apiUrl });
  const user = await whileBusy('Asking Discord', () => get<APIUser>(Routes.user(typed.trim())));
  if (!user.bot) {
    throw new Error(`@${user.username} is no bot. Admit them as a person.`);
  }
  return { id: user.id, name: `@${user.username}` };
}

async function usernameOf(setup: FolderSetup, id: string): Promise<string | undefined> {
  const [bot] = setup.required.bots;
  const access = bot && (await setup.accessOf(bot));
  const get = access && readerFor({ ...access, signal: AbortSignal.timeout(NAMES_WITHIN_MS) });
  const user = await get?.<APIUser>(Routes.user(id)).catch(() => undefined);
  return user && `@${user.username}`;
}
