import * as z from 'zod';
import type { CommandOf, Result } from '../../room/commands';

/** The room's commands that a panel may give. The room's own schema checks their other fields. */
export const roomRequestSchema = z.looseObject({
  type: z.enum([
    'send',
    'sendAgain',
    'editQueued',
    'dropQueued',
    'withdrawMessage',
    'runShell',
    'discardShell',
    'cancelWatch',
    'stop',
    'settle',
    'answer',
    'choose',
    'consent',
    'start',
    'retry',
    'install',
    'signIn',
    'archive',
    'continueDelivery',
    'restoreAgent',
    'removeCheckpoint',
    'earlierRows',
    'readImage',
    'search',
  ]),
  scope: z.string(),
});

type RoomRequestType = z.infer<typeof roomRequestSchema>['type'];

/** The host adds `place`, so that a panel cannot have an answer recorded as from elsewhere. */
export type RoomRequest = {
  [Type in RoomRequestType]: Omit<CommandOf<Type>, 'place'> & { scope: string };
}[RoomRequestType];

export type RoomAnswers = { [Type in RoomRequestType]: Result<Type> };
