import * as vscode from 'vscode';
import type { BotAccount } from '../../discord/setup/account';
import { pickText } from '../pick-text';
import { whileBusy } from '../while-busy';
import { check } from './check';
import { pickPerson } from './pick-person';
import { pickServer } from './pick-server';
import type { Place } from './setting-edits';

/** Server, channel and owner, until they pass the check. All folders share `ownerId`. */
export async function pickPlace(
  account: BotAccount,
  title: string,
  ownerId?: string,
): Promise<Place | undefined> {
  for (;;) {
    const server = await pickServer(account, title);
    const channelId = server && (await pickChannel(account, title, server.id));
    const owner = channelId && (await pickOwner(account, title, server.id, ownerId));
    if (!owner) {
      return undefined;
    }
    const place = { channelId, ownerId: owner };
    const verdict = await check(account, place, ['Choose Again', 'Connect Anyway']);
    if (verdict !== 'Choose Again') {
      return verdict && place;
    }
  }
}

async function pickChannel(
  account: BotAccount,
  title: string,
  guildId: string,
): Promise<string | undefined> {
  const channels = await whileBusy('Listing channels', () => account.textChannels(guildId));
  if (channels.length === 0) {
    throw new Error('That server has no text channel. Create one, and connect again.');
  }
  const items = channels.map(({ id, name, category = '' }) => ({
    label: pickText(`#${name}`),
    description: pickText(category),
    id,
  }));
  const placeHolder = 'Which channel? Whoever can read it will see your agents’ work.';
  const options = { title, placeHolder, ignoreFocusOut: true, matchOnDescription: true };
  return (await vscode.window.showQuickPick(items, options))?.id;
}

async function pickOwner(
  account: BotAccount,
  title: string,
  guildId: string,
  ownerId: string | undefined,
): Promise<string | undefined> {
  const [present, candidates] = await whileBusy('Looking for you on Discord', () =>
    Promise.all([account.findPeople(guildId, ownerId ?? ''), account.ownerCandidates(guildId)]),
  );
  const offered = [
    ...present.map((person) => ({ ...person, reason: 'The owner now, in every folder' })),
    ...candidates.filter(({ id }) => !present.some((person) => person.id === id)),
  ];
  const question = 'Who are you? Only you approve calls.';
  return (await pickPerson(account, { title, question, guildId, offered }))?.id;
}
