import type { Attachment, DraftAttachment } from '../../ledger/attachment';
import { MOST_IMAGE_LENGTH } from '../../ledger/attachment-limits';
import type { Speaker } from '../../ledger/discord-patches';
import type { OpenTalk } from '../../ledger/folds/talk';
import type { Ledger } from '../../ledger/ledger';
import { readBytes } from '../../ledger/read-bytes';
import type { Interaction } from '../../ledger/record';
import type { Store } from '../../ledger/store';
import { partiesOf } from '../../ledger/talk-patches';
import type { RoomParts } from '../parts';
import { faultInMessage, speakerIdOf, TALK_LIMITS, whyAgentTakesNone } from './rights';

const MINUTE_MS = 60_000;
const MOST_AGE_MS = TALK_LIMITS.hours * 60 * MINUTE_MS;
const MOST_AHEAD_MS = 5 * MINUTE_MS;
/** How many of the latest takings, of all members, the rate is judged by. */
const TAKINGS_READ = 500;

export type Verdict =
  | { kind: 'take'; speaker: Speaker; attachments: DraftAttachment[] }
  | { kind: 'refuse'; reason: string }
  /** It may be for another folder under this key, or its images may be on their way. */
  | { kind: 'wait' };

/** What the hosting home does with a request, by the roster and the clock as they are now. */
export async function vet(room: RoomParts, talk: OpenTalk): Promise<Verdict> {
  const { ledger, state } = room;
  const { request, sender } = talk;
  const refuse = (reason: string): Verdict => ({ kind: 'refuse', reason });
  const agent = state.agents.get(state.scopes.get(request.patch.scope)?.agent ?? '');
  if (Date.now() - request.time > MOST_AGE_MS) {
    return refuse(`It was more than ${TALK_LIMITS.hours} hours old when it could be taken.`);
  }
  if (!agent || agent.isImported) {
    return { kind: 'wait' };
  }
  const fault =
    (await faultIn(ledger, request)) ?? whyAgentTakesNone(agent) ?? (await excessOf(room, sender));
  const attachments = fault ? [] : await draftsOf(ledger.store, request.patch.attachments ?? []);

  // After all the reads, so that the roster is as fresh as it can be.
  const { roster } = ledger.members;
  const member = roster?.members.get(sender);
  if (!roster?.members.has(ledger.home)) {
    return { kind: 'wait' };
  }
  if (!member?.canTalk) {
    return refuse(member ? 'The roster does not let you talk.' : 'You are no longer a member.');
  }
  if (fault !== undefined) {
    return refuse(fault);
  }
  if (attachments?.some((each) => each.kind === 'image' && each.data.length > MOST_IMAGE_LENGTH)) {
    return refuse('An image is larger than models take.');
  }
  // Even the founder is a guest here.
  const role = ledger.members.roleOf(request) === 'agent' ? 'agent' : 'human';
  const speaker = { id: speakerIdOf(sender), name: member.name, role } as const;
  return attachments ? { kind: 'take', speaker, attachments } : { kind: 'wait' };
}

/** A record is stamped after its causes, so such a one would carry this home's clock along. */
export function isAhead({ time }: Interaction): boolean {
  return time > Date.now() + MOST_AHEAD_MS;
}

async function faultIn(
  { store, erasures }: Ledger,
  request: Interaction<'talk.requested'>,
): Promise<string | undefined> {
  // Its erasure may have arrived with it, and not be carried out yet.
  const due = await erasures.accountedFor(await store.get([request.hash]));
  if (request.erased ?? due.size > 0) {
    return 'It has been erased.';
  }
  return isAhead(request)
    ? 'It is dated in the future. Check the clocks of both machines.'
    : faultInMessage(request.patch.text, request.patch.attachments ?? []);
}

/** By this home's own records, so neither a restart nor the sender's clock changes it. */
async function excessOf({ ledger, state }: RoomParts, sender: string): Promise<string | undefined> {
  const { store, home } = ledger;
  const most = TALK_LIMITS.messages;
  await state.caughtUp();
  const queued = [...state.openTurns.values()].filter(
    ({ message, prompt }) => !prompt && message?.patch.speaker?.id === speakerIdOf(sender),
  );
  if (queued.length >= most) {
    return `${most} of your messages already wait for their turn.`;
  }
  const after = { time: Date.now() - MINUTE_MS, hash: '' };
  const filter = { home, verbs: ['talk.taken'], after, newestFirst: true, limit: TAKINGS_READ };
  const taken = (await store.query(filter)).filter(
    ({ target }) => partiesOf(target.artifact)?.sender === sender,
  );
  return taken.length >= most ? `You may send ${most} messages a minute.` : undefined;
}

/** Undefined while an image has yet to arrive. */
async function draftsOf(
  store: Store,
  attachments: Attachment[],
): Promise<DraftAttachment[] | undefined> {
  const drafts: DraftAttachment[] = [];
  for (const attachment of attachments) {
    if (attachment.kind !== 'image') {
      drafts.push(attachment);
      continue;
    }
    const record = (await readBytes(store, attachment.image))?.record;
    if (record?.verb !== 'image.added') {
      return undefined;
    }
    drafts.push({ kind: 'image', name: attachment.name, ...record.patch });
  }
  return drafts;
}
