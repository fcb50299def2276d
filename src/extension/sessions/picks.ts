import * as vscode from 'vscode';
import type { SessionList, SessionView } from '../../room/sessions/commands';
import { separator } from '../choices';
import { dotted } from '../dotted';
import { describeAge } from '../history/age';
import { pickText } from '../pick-text';

type Use = 'resume' | 'context';

/** Those from outside come first, since Quipu's own are in its list of conversations too. */
export async function pickSession(
  name: string,
  { sessions, hasMore }: SessionList,
): Promise<SessionView | undefined> {
  const picked = await vscode.window.showQuickPick<
    vscode.QuickPickItem & { session?: SessionView }
  >(
    [
      separator('from outside'),
      ...sessions.filter(({ scope }) => scope === undefined).map(itemFor),
      separator('already here'),
      ...sessions.filter(({ scope }) => scope !== undefined).map(itemFor),
    ],
    {
      title: pickText(`Sessions of ${name}${hasMore ? ' (it has more than these)' : ''}`),
      placeHolder: 'Which session do you want to import?',
      matchOnDescription: true,
      // It opens after a wait, in which the user may have turned to something else.
      ignoreFocusOut: true,
    },
  );
  return picked?.session;
}

export async function pickUse(name: string, session: SessionView): Promise<Use | undefined> {
  const goOn =
    session.scope === undefined
      ? { label: 'Resume', detail: pickText(`Go on with ${name} in a new conversation.`) }
      : { label: 'Open Conversation', detail: 'This session belongs to a conversation in Quipu.' };
  const picked = await vscode.window.showQuickPick<vscode.QuickPickItem & { use: Use }>(
    [
      { ...goOn, iconPath: new vscode.ThemeIcon('comment-discussion'), use: 'resume' },
      {
        label: 'Add as Context',
        detail: 'Attach a digest to your next message in the current conversation, with any agent.',
        iconPath: new vscode.ThemeIcon('attach'),
        use: 'context',
      },
    ],
    { title: pickText(session.title), placeHolder: 'What do you want to do with it?' },
  );
  return picked?.use;
}

function itemFor(session: SessionView): vscode.QuickPickItem & { session: SessionView } {
  const { title, time, scope } = session;
  const isHere = scope !== undefined;
  const facts = [time !== undefined && describeAge(time), isHere && 'In Quipu'];
  return {
    label: pickText(title),
    description: dotted(...facts),
    iconPath: new vscode.ThemeIcon(isHere ? 'comment-discussion' : 'inbox'),
    session,
  };
}
