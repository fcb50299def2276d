import { roleSchema } from '../../ledger/role';
import type { SharedRoom } from '../../room/remote/shared-room';
import { ROOM_SETTING, URL_VARIABLE } from '../../room/sharing/access';
import { syncSentence } from '../../room/sharing/wording';
import { UsageError, type Invocation } from '../command';
import type { Interruptions } from '../interruptions';
import { HAS_LEFT, hasLeftSharing } from './status';
import { sync, syncOrWarn } from './syncing';

export interface Context extends Invocation {
  room: SharedRoom;
  interruptions: Interruptions;
}

export interface Action {
  /** Those of the command's options that it takes. */
  options: string[];
  takesFingerprint?: boolean;
  /** The room is opened without the URL, with which it would join and start sending. */
  staysOffline?: boolean;
  /** "In sync" alone would hide that this home is not admitted. */
  tellsStanding?: boolean;
  /** Checks the arguments before the room is opened, and answers with the work. */
  prepare(invocation: Invocation, fingerprint: string): (context: Context) => Promise<void>;
}

export const NOT_SHARED = `This room is not shared. Set ${URL_VARIABLE} and ${ROOM_SETTING} to share it.`;

export const ACTIONS = new Map<string, Action>([
  ['sync', { options: [], tellsStanding: true, prepare: () => syncOrFail }],
  [
    'admit',
    { options: ['name', 'role', 'talk', 'no-talk'], takesFingerprint: true, prepare: admit },
  ],
  ['remove', { options: [], takesFingerprint: true, prepare: remove }],
  ['leave', { options: [], staysOffline: true, prepare: () => leave }],
  ['join', { options: [], tellsStanding: true, prepare: () => join }],
  ['dismiss', { options: [], prepare: () => dismiss }],
]);

async function syncOrFail({ room, output, interruptions }: Context): Promise<void> {
  const failure = await sync(room, output, interruptions);
  const { sharing } = room.view;
  if (failure !== undefined || !sharing) {
    throw new Error(failure ?? (hasLeftSharing(room.view) ? HAS_LEFT : NOT_SHARED));
  }
  output.line(syncSentence(sharing));
}

function admit({ flags, values }: Invocation, home: string): (context: Context) => Promise<void> {
  const { data: role, error } = roleSchema.optional().safeParse(values.get('role'));
  if (error) {
    throw new UsageError(`--role is one of ${roleSchema.options.join(', ')}.`);
  }
  if (flags.has('talk') && flags.has('no-talk')) {
    throw new UsageError('Give either --talk or --no-talk.');
  }
  const canTalk = flags.has('talk') || flags.has('no-talk') ? flags.has('talk') : undefined;
  const name = values.get('name');
  return changeRoster(async (room) => {
    const member = await room.run({ type: 'admitMember', home, name, role, canTalk });
    const talk = member.canTalk ? 'may talk' : 'reads only';
    return `Admitted ${member.name} (${member.home}): ${member.role}, ${talk}.`;
  });
}

function remove(_: Invocation, home: string): (context: Context) => Promise<void> {
  return changeRoster(async (room) => {
    const { name } = await room.run({ type: 'removeMember', home });
    return `Removed ${name}. They can read the database until their access to it is revoked.`;
  });
}

/** It syncs first to learn who waits, and afterwards to tell the others. */
function changeRoster(
  change: (room: SharedRoom) => Promise<string>,
): (context: Context) => Promise<void> {
  return async (context) => {
    const { room, output, interruptions } = context;
    await sync(room, output, interruptions);
    if (interruptions.any.aborted) {
      throw new Error('Interrupted. Nothing was changed.');
    }
    output.line(await change(room));
    await syncOrWarn(room, context, interruptions);
  };
}

async function leave({ room, output }: Context): Promise<void> {
  const left = await room.run({ type: 'leaveSharing' });
  if (left.room === undefined) {
    throw new Error('This room has not joined a shared room.');
  }
  output.line(`Left "${left.room}". What has come stays here, and what was sent stays there.`);
}

async function join(context: Context): Promise<void> {
  await context.room.run({ type: 'loadSharing', rejoins: true });
  await syncOrFail(context);
}

async function dismiss({ room, output }: Context): Promise<void> {
  await room.run({ type: 'dismissReports' });
  output.line('The reports are dismissed.');
}
