import { passThroughRoom, refuseAgents } from '../as-owner';
import { chooseAction } from '../choose-action';
import { UsageError, type Command, type Invocation } from '../command';
import { Settings } from '../settings';
import { NOT_SHARED } from '../team/actions';
import { hasNothingToShare } from '../team/standing';
import { refuseHalfSharing, syncBeforeChange } from '../team/syncing';
import type { Action, Work } from './action';
import { conflicts, rule } from './conflicts';
import { list } from './list';
import { dismiss, show, take } from './taking';

const ACTIONS = new Map<string, Action>(Object.entries({ show, take, dismiss, conflicts, rule }));

export const offers: Command = {
  synopsis: '[--json] | show|take|dismiss|conflicts [PATH...] | rule CONFLICT LETTER',
  summary: 'Review and take the edits of a shared room’s other members',
  details:
    'Syncs, then lists what other members have changed and this folder lacks.\n' +
    'A PATH is a file or a folder. Without one, an action is about every file.\n\n' +
    'show       Prints what taking would do, as a diff.\n' +
    'take       Shows that, asks, and writes the files.\n' +
    'dismiss    Shows that, asks, and stops offering it here.\n' +
    'conflicts  Lists the drafts that members wrote of the same lines.\n' +
    'rule       For an owner: chooses a draft of a conflict, which is then offered to all.',
  options: {
    json: { summary: 'Print the list, the diff or the conflicts as one JSON object' },
    member: { value: 'MEMBER', summary: 'Only this member’s edits, by name or fingerprint' },
    replace: { summary: 'With --member: also what does not fit, in place of the lines here' },
    token: { value: 'TOKEN', summary: 'Do not ask, but fail unless it is what "show" printed' },
    yes: { summary: 'Do not ask' },
    text: { summary: 'rule: write the text from stdin here, in place of all the drafts' },
  },

  async run(invocation) {
    const work = prepare(invocation);
    // Even a diff would show it files by the owner's rights, and members' text that nobody took.
    await refuseAgents(invocation);
    const { roomOptions, setting } = new Settings(invocation);
    if (hasNothingToShare(invocation, setting)) {
      throw new Error(NOT_SHARED);
    }
    const input = await work.readInput?.();
    await passThroughRoom(roomOptions, invocation, async (room, interruptions) => {
      await refuseHalfSharing(room);
      await syncBeforeChange(room, invocation, interruptions);
      await work.run({ ...invocation, room, interruptions }, input);
    });
  },
};

function prepare(invocation: Invocation): Work {
  const { flags, values } = invocation;
  const action = chooseAction(invocation, {
    name: 'offers',
    options: offers.options,
    byVerb: ACTIONS,
    usual: list,
  });
  if (flags.has('replace') && !values.has('member')) {
    throw new UsageError('--replace needs --member, to say whose lines replace those here.');
  }
  return action.prepare(invocation.operands.slice(1), invocation);
}
