import type { Attachment } from '../attachment';
import type { Interaction } from '../record';
import { nameOf } from './actor';
import { positionOf } from './order';
import type { Attribution, EndingRow, MessageRow, Row } from './rows';
import type { TurnState } from './turn';
import { firedMessage } from './watch-rows';

/** How much of an attached text a row carries. */
export const PREVIEW_LENGTH = 2000;

export const SETTLED_MESSAGE = {
  kind: 'message',
  attachments: [],
  isQueued: false,
  isDropped: false,
} satisfies Partial<MessageRow>;

const AGAIN_NOTICES = {
  failure: 'Trying the last message again.',
  approval: 'Resuming with the call that you allowed.',
  retry: 'Trying the turn again.',
  denial: 'Telling the agent why the call was denied.',
};

const CUT_SHORT: Record<string, string> = {
  max_tokens: 'The reply reached the model’s length limit.',
  max_turn_requests: 'The turn reached the agent’s limit of model requests.',
  refusal: 'The model refused to go on.',
};

export function openingRow(turn: TurnState): Row | undefined {
  const { id, text, message, prompt, end } = turn;
  if (message) {
    return {
      kind: 'message',
      id,
      // A queued message takes its place in the story when its turn starts.
      position: positionOf(prompt ?? message),
      text,
      from: message.patch.isStartup ? 'Startup prompt' : message.patch.speaker?.name,
      speaker: message.patch.speaker,
      source: message.patch.source,
      attachments: turn.attachments.map(previewOf),
      isQueued: !prompt && !end,
      isDropped: end?.verb === 'message.dropped',
      isUnsent: (!prompt && end?.verb === 'turn.ended') || undefined,
    };
  }
  return prompt && promptRow(id, prompt);
}

export function hasReachedAgent({ isQueued, isDropped, isUnsent }: MessageRow): boolean {
  return !isQueued && !isDropped && !isUnsent;
}

export function endingRow(turn: TurnState): EndingRow | undefined {
  const { id, end } = turn;
  if (!end || end.verb === 'message.dropped') {
    return undefined;
  }
  const row = {
    kind: 'ending',
    id: `${id}/end`,
    position: positionOf(end),
    turn: id,
    isUnsent: !turn.prompt,
    attribution: attributionOf(turn),
    checkpoints: turn.checkpoints?.map(({ patch }) => patch.name),
  } as const;
  return end.verb === 'turn.ended'
    ? { ...row, ...end.patch }
    : { ...row, outcome: 'replied', detail: CUT_SHORT[end.patch.stopReason], next: end.patch.next };
}

export function previewOf(attachment: Attachment): Attachment {
  return 'text' in attachment
    ? { ...attachment, text: attachment.text.slice(0, PREVIEW_LENGTH) }
    : attachment;
}

function promptRow(id: string, prompt: Interaction<'turn.prompted'>): Row | undefined {
  const { again, own } = prompt.patch;
  const place = { id, position: positionOf(prompt) };
  if (own?.mail) {
    const from = sendersOf(own.mail);
    const texts = own.mail.map(
      (mail) => (mail.from === from ? '' : `${mail.from}: `) + mail.content,
    );
    return { ...SETTLED_MESSAGE, ...place, from, text: texts.join('\n\n') };
  }
  if (own?.watches) {
    return { ...SETTLED_MESSAGE, ...place, ...firedMessage(own.watches) };
  }
  if (own?.strand) {
    const attachments = own.strand.attachments.map(previewOf);
    return { ...SETTLED_MESSAGE, ...place, from: 'Rig', text: own.text, attachments };
  }
  if (again?.after === 'approval' && prompt.synced) {
    return { kind: 'notice', ...place, text: 'Resuming with the call that was allowed.' };
  }
  const text = again ? AGAIN_NOTICES[again.after] : own && 'Sending the standing instructions.';
  return text === undefined ? undefined : { kind: 'notice', ...place, text };
}

export function sendersOf(mail: { from: string }[]): string {
  return [...new Set(mail.map(({ from }) => from))].join(', ');
}

function attributionOf({ id, message, prompt, stop, end }: TurnState): Attribution | undefined {
  if (!prompt || !end || (end.verb === 'turn.ended' && end.patch.outcome === 'interrupted')) {
    return undefined;
  }
  const { actor, time } = message ?? prompt;
  const { mail, watches } = prompt.patch.own ?? {};
  const senders = mail ? sendersOf(mail) : watches && 'a watch';
  // The causes of an end are the prompt, the stop, and the last record of each call.
  const calls = end.caused_by.filter((hash) => hash !== prompt.hash && hash !== stop?.hash);
  return {
    opening: { id, position: positionOf(prompt) },
    author: senders ?? nameOf(actor),
    speaker: message?.patch.speaker,
    source: message?.patch.source,
    time,
    toolCount: calls.length,
    answers: [],
  };
}
