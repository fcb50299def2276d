import { RESTJSONErrorCodes as Code } from 'discord-api-types/v10';
import { RefusalError } from '../gateway/contract';

const LOSSES = new Map<number, string>([
  [Code.UnknownChannel, 'The thread was deleted.'],
  [Code.ThreadLocked, 'The thread is locked.'],
  [Code.MissingAccess, 'The bot cannot see the thread.'],
  [Code.MissingPermissions, 'The bot may not post in the thread.'],
]);

const CLOSED_DMS = new Map<number, string>([
  [Code.CannotSendMessagesToThisUser, "the owner's DMs are closed"],
  [
    Code.CannotSendMessagesToThisUserDueToHavingNoMutualGuilds,
    'the owner shares no server with the bot',
  ],
]);

const NEEDS_PERMISSION: number[] = [
  Code.MissingPermissions,
  Code.CannotReplyWithoutPermissionToReadMessageHistory,
];

/** These can come with the status of a bad body, but no other body would fare better. */
const LEFT_AS_IT_IS: number[] = [
  Code.MaximumNumberOfEditsToMessagesOlderThanOneHourReached,
  Code.InvalidActionOnArchivedThread,
  Code.ThreadLocked,
];

/** A bad token is no verdict on a post: it waits for the bridge that has a good one. */
export function isFinal(error: unknown): error is RefusalError {
  return error instanceof RefusalError && error.status !== 401;
}

export function isRefusal(error: unknown, ...codes: Code[]): boolean {
  return error instanceof RefusalError && codes.some((code: number) => code === error.code);
}

/** Whether a simpler message might be taken. A missing permission may be the one to attach. */
export function isAboutBody(error: unknown): error is RefusalError {
  if (!isFinal(error) || CLOSED_DMS.has(error.code) || LEFT_AS_IT_IS.includes(error.code)) {
    return false;
  }
  return [400, 413].includes(error.status) || NEEDS_PERMISSION.includes(error.code);
}

/** Why nothing can be posted to the channel any more, if that is what it says. */
export function lossOf({ code }: RefusalError): string | undefined {
  return LOSSES.get(code);
}

export function whyNoDm(code: number): string {
  return CLOSED_DMS.get(code) ?? `Discord refused it with error ${code}`;
}
