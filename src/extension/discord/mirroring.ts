import * as vscode from 'vscode';
import type { ThreadView } from '../../room/discord/views';
import type { ConversationView, RoomView } from '../../room/views';
import type { Located } from '../rooms/conversations';
import { whileBusy } from '../while-busy';
import { openLink } from './open-link';

const SCHEME = 'quipu-mirrored';

/** The resource of a mirrored conversation's row, whose badge shows however narrow the list is. */
export const MIRRORED_ROW = vscode.Uri.from({ scheme: SCHEME, path: '/row' });

export const MIRRORING_ACTIONS = { mirrorToDiscord, openDiscordThread, stopMirroring };

export function threadOf(view: RoomView | undefined, scope: string): ThreadView | undefined {
  return view?.discord?.threads.find((thread) => thread.scope === scope);
}

/** The words that the menus in package.json match. */
export function mirrorTraitsOf(view: RoomView | undefined, conversation: ConversationView): string {
  if (threadOf(view, conversation.scope)) {
    return 'mirrored';
  }
  return view?.discord?.bots.length && !conversation.isArchived ? 'mirrorable' : '';
}

export function decorateMirroredRows(): vscode.Disposable {
  return vscode.window.registerFileDecorationProvider({
    provideFileDecoration: ({ scheme }) =>
      scheme === SCHEME ? new vscode.FileDecoration('#') : undefined,
  });
}

async function mirrorToDiscord({ room, address: { scope } }: Located): Promise<void> {
  const client = await room.open();
  const { url } = await whileBusy('Opening a thread on Discord', () =>
    client.run({ type: 'mirrorToDiscord', scope }),
  );
  void vscode.window
    .showInformationMessage('This conversation is mirrored to Discord.', 'Open Thread')
    .then((answer) => answer && openLink(url));
}

async function openDiscordThread({ room, address }: Located): Promise<void> {
  const thread = threadOf(room.view, address.scope);
  if (!thread) {
    throw new Error('This conversation has no thread. "Mirror to Discord" gives it one.');
  }
  if (!thread.url) {
    throw new Error(`The thread’s address is not known until ${thread.bot} has connected.`);
  }
  await openLink(thread.url);
}

async function stopMirroring({ room, address: { scope } }: Located): Promise<void> {
  await (await room.open()).run({ type: 'stopMirroring', scope });
}
