import * as vscode from 'vscode';
import { DISCORD_SETTING } from '../../discord/settings';
import type { BotView } from '../../room/discord/views';
import { offer, separator, type Choice } from '../choices';
import { dotted } from '../dotted';
import { pickText } from '../pick-text';
import { connect, recheck, replacing } from './connect';
import { disconnect } from './disconnect';
import type { FolderSetup } from './folder-setup';
import { admitGuest, removeGuest } from './guests';
import { standingOf, troublesOf, waitingText } from './standing';

/** What a click on the status item offers: each bot with its fix, then all else. */
export async function showStatus(setup: FolderSetup): Promise<void> {
  const { view, folder } = setup.room;
  const { discord } = view ?? {};
  if (!discord) {
    return connect(setup);
  }
  const edit = { label: '$(gear) Edit the Setting', run: editSetting };
  const title = dotted('Discord', folder.name, waitingText([discord]));
  if (discord.problem) {
    const retry = { label: '$(refresh) Try Again', run: () => setup.reload() };
    return offer([{ ...edit, detail: pickText(discord.problem) }, retry], { title });
  }
  const { humans = [], peers = [] } = setup.settings ?? {};
  const remove = { label: '$(remove) Remove a Guest...', run: () => removeGuest(setup) };
  const choices = [
    ...discord.bots.map((bot) => botChoice(setup, bot)),
    separator(),
    { label: '$(person-add) Admit a Guest...', run: () => admitGuest(setup) },
    ...(humans.length + peers.length > 0 ? [remove] : []),
    { label: '$(plug) Change Bots, Channel or Owner...', run: () => connect(setup) },
    edit,
    { label: '$(debug-disconnect) Disconnect...', run: () => disconnect(setup) },
  ];
  await offer(choices, { title, placeHolder: 'What do you want to do?' });
}

function botChoice(setup: FolderSetup, view: BotView): Choice {
  const { name, connection } = view;
  const { icon, text } = standingOf(view);
  const facts = { description: text, detail: pickText(troublesOf(view).join(' ')) };
  const bot = setup.settings?.bots.find((each) => each.name === name);
  if (!bot) {
    // Whoever holds the room, such as `quipu serve`, has settings of its own.
    return { ...facts, label: `$(${icon}) Retry ${pickText(name)}`, run: () => setup.reload() };
  }
  return connection.state === 'failed' && connection.fix === 'token'
    ? { ...facts, ...replacing(setup, bot) }
    : { ...facts, label: `$(${icon}) Check ${pickText(name)}`, run: () => recheck(setup, bot) };
}

function editSetting(): Thenable<unknown> {
  const revealSetting = { key: DISCORD_SETTING };
  return vscode.commands.executeCommand('workbench.action.openSettingsJson', { revealSetting });
}
