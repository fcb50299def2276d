import * as vscode from 'vscode';
import { messageOf } from '../../common/errors';
import type { BotAccount } from '../../discord/setup/account';
import { INTENT_IS_OFF } from '../../discord/setup/advice';
import { inertText } from '../notification-text';
import { whileBusy } from '../while-busy';
import { openLink } from './open-link';
import type { Place } from './setting-edits';

const AGAIN = 'Check Again';
const PORTAL = 'Open Portal';
const INVITE = 'Open Invite Link';

/** Names what to fix until nothing is left, or until the user takes one of `exits` or cancels. */
export async function check<Exit extends string>(
  account: BotAccount,
  { channelId, ownerId }: Place,
  exits: Exit[] = [],
): Promise<'passed' | Exit | undefined> {
  for (;;) {
    // A failure to ask is shown here too, so that it does not cost the answers so far.
    const problems = await whileBusy('Checking the bot', () =>
      account.problems(channelId, ownerId).catch((error: unknown) => [messageOf(error)]),
    );
    if (problems.length === 0) {
      return 'passed';
    }
    const answer = await vscode.window.showWarningMessage<string>(
      inertText(`${account.bot.name} is not ready yet.`),
      { modal: true, detail: problems.map(inertText).join('\n\n') },
      AGAIN,
      problems.includes(INTENT_IS_OFF) ? PORTAL : INVITE,
      ...exits,
    );
    if (answer === PORTAL || answer === INVITE) {
      await openLink(answer === PORTAL ? account.portalUrl : account.inviteUrl);
    } else if (answer !== AGAIN) {
      return exits.find((exit) => exit === answer);
    }
  }
}
