import { setTimeout as sleep } from 'node:timers/promises';
import * as vscode from 'vscode';
import { messageOf } from '../../common/errors';
import type { BotAccount, Named } from '../../discord/setup/account';
import { pickText } from '../pick-text';
import { openLink } from './open-link';

const LOOK_EVERY_MS = 2000;

type Item = vscode.QuickPickItem & { server?: Named };

/** Offers the invite link and the servers that the bot is in. One that it joins meanwhile is chosen. */
export async function pickServer(account: BotAccount, title: string): Promise<Named | undefined> {
  const known = await account.servers();
  const { name } = account.bot;
  const open = { label: '$(link-external) Open the Invite Link', detail: account.inviteUrl };
  const copy = { label: '$(copy) Copy the Invite Link' };
  const waiting = `Waiting for ${name} to join a server…`;
  const pick = vscode.window.createQuickPick<Item>();
  const hidden = new AbortController();
  pick.title = title;
  pick.ignoreFocusOut = true;
  pick.placeholder =
    known.length > 0 ? `Which server is ${name} to work in?` : `Invite ${name} to your server`;
  pick.items = [
    ...known.map((server) => ({ label: `$(server) ${pickText(server.name)}`, server })),
    open,
    copy,
  ];

  async function joined(): Promise<Named> {
    for (;;) {
      await sleep(LOOK_EVERY_MS, undefined, { signal: hidden.signal });
      const servers = await account.servers().catch((error: unknown) => {
        pick.placeholder = messageOf(error);
        return known;
      });
      const added = servers.find(({ id }) => !known.some((each) => each.id === id));
      if (added) {
        return added;
      }
    }
  }

  return new Promise((resolve) => {
    function finish(server: Named | undefined): void {
      resolve(server);
      hidden.abort();
      pick.dispose();
    }

    pick.onDidAccept(() => {
      const [item] = pick.selectedItems;
      if (item?.server) {
        finish(item.server);
      } else if (item) {
        const { inviteUrl } = account;
        void (item === copy ? vscode.env.clipboard.writeText(inviteUrl) : openLink(inviteUrl));
        pick.placeholder = item === copy ? `The link is copied. ${waiting}` : waiting;
        pick.busy = true;
      }
    });
    pick.onDidHide(() => finish(undefined));
    pick.show();
    // It rejects only when the list is closed.
    joined().then(finish, () => undefined);
  });
}
