import { Identity } from '../../ledger/identity';
import { URL_VARIABLE } from '../../room/sharing/access';
import { passThroughRoom, refuseAgents } from '../as-owner';
import { chooseAction } from '../choose-action';
import { refuseOperands, UsageError, type Command, type Invocation } from '../command';
import { Settings } from '../settings';
import { ACTIONS, NOT_SHARED, type Action, type Context } from './actions';
import { hasNothingToShare, standingTeller } from './standing';
import { hasLeftSharing, statusJson, statusLines, type Status } from './status';
import { refuseHalfSharing, sync } from './syncing';

const STATUS: Action = { options: ['json'], prepare: () => showStatus };

export const team: Command = {
  synopsis: '[--json] | sync | admit FINGERPRINT | remove FINGERPRINT | leave | join | dismiss',
  summary: 'Show or change who shares the room through a PostgreSQL database',
  details:
    'With QUIPU_LEDGER_URL and the setting quipu.team.room, the room is shared: its whole ledger is\n' +
    'synced. Without an action, this syncs and shows the state, your fingerprint, the members,\n' +
    'and what has come from the database that does not count.\n\n' +
    'sync     Syncs, and exits with 1 if it cannot.\n' +
    'admit    For the founder: admits a key, or changes a member.\n' +
    'remove   For the founder: removes a member, or turns away a key that waits.\n' +
    'leave    Stops syncing this room, whatever the settings say.\n' +
    'join     Joins again after leaving.\n' +
    'dismiss  Forgets the reports of refused rows.',
  options: {
    json: { summary: 'Print the state as one JSON object' },
    name: { value: 'NAME', summary: 'admit: the member’s name, if not the one that it announced' },
    role: { value: 'ROLE', summary: 'admit: owner, human (the default) or agent' },
    talk: { summary: 'admit: let the member talk in others’ conversations' },
    'no-talk': { summary: 'admit: take that right away' },
  },

  async run(invocation) {
    const { home, operands } = invocation;
    const action = actionOf(invocation);
    const work = prepare(invocation, action);
    await refuseAgents(invocation);
    const { roomOptions, setting } = new Settings(invocation);
    if (hasNothingToShare(invocation, setting)) {
      if (operands.length > 0) {
        throw new Error(NOT_SHARED);
      }
      print(invocation, { fingerprint: (await Identity.load(home)).home });
      return;
    }
    const tellStanding = standingTeller(invocation);
    const options = action.staysOffline ? { ...roomOptions, access: undefined } : roomOptions;
    await passThroughRoom(options, invocation, async (room, interruptions) => {
      await refuseHalfSharing(room);
      await work({ ...invocation, room, interruptions });
      if (action.tellsStanding) {
        tellStanding(room);
      }
    });
  },
};

function actionOf(invocation: Invocation): Action {
  // The other refusals repeat what was given, and a URL may hold a password.
  if (invocation.operands.some((operand) => operand.includes('://'))) {
    throw new UsageError(`The database’s URL is no argument. Set ${URL_VARIABLE} to it.`);
  }
  return chooseAction(invocation, {
    name: 'team',
    options: team.options,
    byVerb: ACTIONS,
    usual: STATUS,
  });
}

function prepare(invocation: Invocation, action: Action): (context: Context) => Promise<void> {
  const [verb, ...rest] = invocation.operands;
  if (!action.takesFingerprint) {
    refuseOperands(rest);
  } else if (rest.length === 0) {
    throw new UsageError(`"team ${verb}" needs a fingerprint, which "quipu team" shows its owner.`);
  }
  // The editor shows a fingerprint in groups, which a shell takes apart.
  return action.prepare(invocation, rest.join(''));
}

async function showStatus(context: Context): Promise<void> {
  const { room, home, output, interruptions } = context;
  await sync(room, output, interruptions);
  const { report: unverified } = await room.run({ type: 'listUnverified' });
  const fingerprint = (await Identity.load(home)).home;
  const { sharing, members } = room.view;
  print(context, { fingerprint, sharing, members, unverified, hasLeft: hasLeftSharing(room.view) });
}

function print({ flags, output }: Invocation, status: Status): void {
  const lines = flags.has('json') ? [JSON.stringify(statusJson(status))] : statusLines(status);
  lines.forEach((line) => output.line(line));
}
