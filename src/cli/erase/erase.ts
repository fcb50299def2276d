import { counted } from '../../common/counted';
import { readStoredLedger } from '../../room/data/stored-ledger';
import type { Target } from '../../room/erasure/commands';
import type { ErasureView } from '../../room/erasure/views';
import { consequencesOf, isEmpty, leftoversOf, OUT_OF_REACH } from '../../room/erasure/wording';
import type { SharedRoom } from '../../room/remote/shared-room';
import { dateOf, shortHash, timeOf } from '../../room/story/layout';
import { refuseAgents, withRoom } from '../as-owner';
import type { Command, Invocation } from '../command';
import { requireConsent } from '../consent';
import { Interruptions } from '../interruptions';
import { Settings } from '../settings';
import { seemsShared } from '../team/standing';
import { syncOrWarn } from '../team/syncing';
import { hashIn, targetOf } from './target';

export const erase: Command = {
  synopsis: '[--yes] HASH | --text | --conversation HASH',
  summary: 'Erase a record’s content, a conversation, or a text such as a secret',
  details:
    'HASH is a hash from "quipu timeline", or enough of its start. Its direct copies go too.\n' +
    'With --text, the text is read from stdin, unseen on a terminal, and erased wherever it is.\n' +
    'With --conversation, every word of the record’s conversation goes, and it is archived.\n' +
    'It shows what will go and asks first. The erasure is recorded, and cannot be undone.',
  options: {
    text: { summary: 'Erase the text that stdin gives' },
    conversation: { summary: 'Erase the whole conversation that HASH is in' },
    'with-edits': {
      summary: 'With --conversation: also its edits, which ends those files’ histories',
    },
    'dry-run': { summary: 'Show what would be erased, and change nothing' },
    yes: { summary: 'Do not ask' },
  },

  async run(invocation) {
    const { flags, folder } = invocation;
    const hash = hashIn(invocation);
    await refuseAgents(invocation);
    // Looked at before the room opens, so that the wrong folder is left without a trace.
    if ((await readStoredLedger(invocation, (store) => store.query({ limit: 1 }))).length === 0) {
      throw new Error(`${folder} has no records.`);
    }
    const target = await targetOf(invocation, hash);
    const interruptions = new Interruptions();
    const { roomOptions } = new Settings(invocation);
    // A secret that has not been sent yet must not leave while its erasure is being agreed to.
    let mayConnect = false;
    const access: typeof roomOptions.access = async (joined) =>
      mayConnect ? roomOptions.access?.(joined) : undefined;
    const joining = { kind: 'command', signal: interruptions.any } as const;
    await withRoom({ ...roomOptions, access }, joining, async (room) => {
      const work = { invocation, room, target, signal: interruptions.any };
      let last = await eraseIfAny(work);
      if (!flags.has('dry-run') && (room.view.members || seemsShared(invocation))) {
        mayConnect = true;
        if (room.isHolder) {
          await room.run({ type: 'loadSharing' });
        }
        await syncOrWarn(room, invocation, interruptions);
        // What has only now come from the members may hold the text too.
        const again = 'text' in target ? await eraseIfAny(work) : undefined;
        if (again && !isEmpty(again)) {
          last = again;
          await syncOrWarn(room, invocation, interruptions);
        }
      }
      conclude(last, invocation);
    });
  },
};

interface Work {
  invocation: Invocation;
  room: SharedRoom;
  target: Target;
  signal: AbortSignal;
}

/** Answers with what it has erased, or else with the preview. */
async function eraseIfAny({ invocation, room, target, signal }: Work): Promise<ErasureView> {
  const preview = await room.run({ type: 'previewErasure', target });
  if (isEmpty(preview)) {
    return preview;
  }
  show(invocation, preview, target);
  if (invocation.flags.has('dry-run')) {
    return preview;
  }
  await requireConsent(invocation, {
    question: 'Erase this for good?',
    otherwise: 'Nothing was erased',
    signal,
  });
  const done = await room.run({ type: 'erase', target, place: 'terminal' });
  invocation.output.line(`Erased the content of ${counted(done.records.length, 'record')}.`);
  return done;
}

function conclude(last: ErasureView, { flags, folder }: Invocation): void {
  if (isEmpty(last)) {
    const nothing = flags.has('conversation')
      ? 'It has no words left.'
      : `No record of ${folder} holds that text.`;
    const [reason = nothing] = leftoversOf(last);
    throw new Error(`Nothing was erased. ${reason}`);
  }
  if (!flags.has('dry-run') && last.kept.length > 0) {
    throw new Error(`The text stays in ${counted(last.kept.length, 'record')}.`);
  }
}

function show({ output, flags }: Invocation, preview: ErasureView, target: Target): void {
  // A conversation has too many to read before a question.
  const isListed = flags.has('dry-run') || !('conversation' in target);
  for (const record of isListed ? preview.records : []) {
    const line = [shortHash(record.hash), dateOf(record), timeOf(record), record.verb].join('  ');
    if (flags.has('dry-run')) {
      output.line(line);
    } else {
      output.note(line);
    }
  }
  [...consequencesOf(preview, target), OUT_OF_REACH].forEach((text) => output.note(`\n${text}`));
  output.note('');
}
