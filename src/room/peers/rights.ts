import type { Attachment, DraftAttachment } from '../../ledger/attachment';
import { MOST_ATTACHED_TEXT } from '../../ledger/attachment-limits';
import type { Speaker } from '../../ledger/discord-patches';
import type { AgentProfile } from '../../ledger/folds/roster';
import type { Ledger } from '../../ledger/ledger';
import { memberName, type Roster } from '../../ledger/members/roster';
import { tidyName } from '../../ledger/members/wording';

/** A sender keeps to these, and the host checks them again. Lengths are in characters. */
export const TALK_LIMITS = {
  text: 50_000,
  name: 255,
  attachments: 10,
  /** Of one member: pending at one host, waiting in its queues, and taken by it in a minute. */
  messages: 10,
  hours: 24,
};

const SPEAKER_PREFIX = 'member:';

/** Who a member is in another home's conversation. */
export function speakerIdOf(home: string): string {
  return SPEAKER_PREFIX + home;
}

/** Whether a guest is a member who may no longer talk. */
export function hasLostVoice({ id }: Speaker, roster: Roster | undefined): boolean {
  const isMember = id.startsWith(SPEAKER_PREFIX);
  return isMember && !roster?.members.get(id.slice(SPEAKER_PREFIX.length))?.canTalk;
}

/** Why this home cannot send a message to the conversations of another, if it cannot. */
export function whyReadOnly({ members, home }: Ledger, host: string): string | undefined {
  const { roster } = members;
  if (!roster) {
    return 'This folder has left the shared room.';
  }
  if (!roster.members.has(host)) {
    return `${memberName(roster, host) ?? 'Its home'} has been removed from the shared room.`;
  }
  if (host === home) {
    return 'It was begun under your own key, in another folder or ledger.';
  }
  const founder = memberName(roster, roster.founder) ?? 'The founder';
  const me = roster.members.get(home);
  if (!me) {
    return roster.removed.has(home)
      ? 'You have been removed from the shared room.'
      : `${founder} has not admitted you yet.`;
  }
  return me.canTalk ? undefined : `${founder} has not let you talk to other members’ agents.`;
}

export function whyAgentTakesNone({ identity, isRemoved }: AgentProfile): string | undefined {
  const name = tidyName(identity.name);
  if (identity.knot) {
    return `${name} runs a knot, which only its rig prompts.`;
  }
  return isRemoved ? `${name} has been removed.` : undefined;
}

/** What is wrong with a message from one machine to another, if anything. */
export function faultInMessage(
  text: string,
  attachments: (Attachment | DraftAttachment)[],
): string | undefined {
  if (text.trim() === '' && attachments.length === 0) {
    return 'The message is empty.';
  }
  if (text.length > TALK_LIMITS.text) {
    return `A message to another machine has at most ${spelled(TALK_LIMITS.text)} characters.`;
  }
  if (attachments.length > TALK_LIMITS.attachments) {
    return `A message to another machine has at most ${TALK_LIMITS.attachments} attachments.`;
  }
  return attachments.map(faultInAttachment).find(Boolean);
}

function faultInAttachment(attachment: Attachment | DraftAttachment): string | undefined {
  if (attachment.kind !== 'text' && attachment.kind !== 'image') {
    return (
      'Only pasted texts and images go to another machine, where a path of yours means nothing. ' +
      `Remove the ${attachment.kind}, and paste its content instead.`
    );
  }
  if (attachment.name.length > TALK_LIMITS.name || /[\n\r]/.test(attachment.name)) {
    return `An attachment’s name is one line of at most ${TALK_LIMITS.name} characters.`;
  }
  return attachment.kind === 'text' && attachment.text.length > MOST_ATTACHED_TEXT
    ? `An attached text has at most ${spelled(MOST_ATTACHED_TEXT)} characters.`
    : undefined;
}

function spelled(count: number): string {
  return count.toLocaleString('en');
}
