import { messageOf } from '../../common/errors';
import { entriesOf } from '../../ledger/erasing/cuts';
import { erasureArtifactOf } from '../../ledger/erasure';
import { compare } from '../../ledger/folds/order';
import type { Draft } from '../../ledger/ledger';
import { ROOM_CHANNEL } from '../../ledger/record';
import type { Place } from '../../ledger/verbs';
import { OWNER } from '../authors';
import type { Conversation } from '../conversation';
import { changeScope } from '../scopes';
import type { WholeRoom } from '../whole-room';
import { describeErasure } from './describe';
import { endingsFor } from './endings';
import { pathOf } from './on-disk';
import { planErasure, type Aim, type Plan } from './plan';
import { removeDemoSessions } from './sessions';
import type { Ending, ErasureView } from './views';

/**
 * Ending a turn or revoking a rule records more, which may be another copy. So it ends what it has
 * to and looks again, until a look finds nothing more to end. `place` is where the owner asked.
 */
export async function erase(room: WholeRoom, aim: Aim, place?: Place): Promise<ErasureView> {
  const ended = new Map<string, Ending['kind']>();
  const halted = new Set<Conversation>();
  const wereRunning = new Set<Conversation>();
  async function halt(conversation: Conversation): Promise<void> {
    halted.add(conversation);
    if (conversation.isRunning) {
      wereRunning.add(conversation);
    }
    // A turn that has ended already is not recorded as stopped by the owner.
    const closed = place === undefined && conversation.close('stopped');
    await Promise.all([closed, conversation.halt(place ?? 'notification')]);
  }

  for (;;) {
    // What the disk holds unrecorded would otherwise come into the ledger just after the erasure.
    if (!room.files.suspects.hasCommand) {
      await room.files.sweep();
    }
    // As a task of the files, so that no edit comes between the last look and the erasure.
    const { endings, talks, view } = await room.files.use(async () => {
      const plan = await planErasure(room, aim);
      const endings = endingsFor(room, plan.cuts).filter(({ id }) => !ended.has(id));
      const talks = plan.scopes.map((scope) => room.conversations.get(scope));
      const isQuiet = endings.length === 0 && talks.every((each) => halted.has(each));
      return { endings, talks, view: isQuiet ? await carryOut(room, plan) : undefined };
    });
    for (const { id, kind, end } of endings) {
      ended.set(id, kind);
      await end();
    }
    // One that was started again meanwhile has gone back to its old session.
    await Promise.all(talks.filter((each) => !halted.has(each) || each.isRunning).map(halt));
    if (view) {
      await room.files.use(() => room.state.caughtUp());
      if ('conversation' in aim) {
        wereRunning.delete(room.conversations.get(aim.conversation));
        await changeScope(room, aim.conversation, {
          verb: 'scope.archived',
          patch: { isArchived: true },
        });
      }
      restart(room, wereRunning);
      return { ...view, endings: [...ended.values()] };
    }
  }
}

async function carryOut(room: WholeRoom, plan: Plan): Promise<ErasureView> {
  const { ledger } = room;
  const view = await describeErasure(room, plan);
  const drafts = await draftsOf(room, plan);
  await removeDemoSessions(room, plan.sessions);
  // They share one write, so either all are on record or none is.
  await Promise.all(drafts.map((draft) => ledger.commit(draft)));
  try {
    await (drafts.length > 0 ? ledger.erasures.finish() : ledger.store.erase([]));
  } catch (error) {
    const outcome = 'The erasure is not finished, and will be when the room is next opened.';
    throw new Error(`${messageOf(error)} ${outcome}`, { cause: error });
  }
  return view;
}

async function draftsOf({ ledger }: WholeRoom, { cuts, files }: Plan): Promise<Draft[]> {
  const drafts: Draft[] = [];
  for (const { entry, remains } of [...cuts.values()].sort((a, b) => compare(a.entry, b.entry))) {
    const artifact = erasureArtifactOf(entry);
    const earlier = ledger.erasures.bearsOn(entry) ? await entriesOf(ledger.store, artifact) : [];
    const marks = files.get(pathOf(entry, ledger.home) ?? '');
    drafts.push({
      author: OWNER,
      channel: ROOM_CHANNEL,
      artifact,
      verb: 'record.erased',
      patch: { verb: entry.verb, remains, lingering: marks?.length ? marks : undefined },
      causes: [entry, ...earlier].map(({ hash }) => hash),
    });
  }
  return drafts;
}

/** A member of the team gets other agents' messages only while it runs. */
function restart({ isPassing }: WholeRoom, conversations: Set<Conversation>): void {
  for (const conversation of isPassing ? [] : conversations) {
    if (!conversation.agent.knot) {
      void conversation.start();
    }
  }
}
