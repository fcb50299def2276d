import type { APIMessage } from 'discord-api-types/v10';
import type { Posted } from '../delivery/contract';
import { endsReply, readReply } from '../mirror/read-reply';
import type { BridgeParts } from '../parts';
import { roleOf } from '../roles';
import { hasFooter, isFurniture, mayBePart, replyIn } from './quipu-posts';
import { botOf, isHeard, speechOf, type Said, type Speech } from './speech';

/** Undefined for a bot's message that is no reply, or not yet the end of one. */
export async function readSpeech(
  parts: BridgeParts,
  message: APIMessage,
  readHistory: () => Promise<APIMessage[]>,
): Promise<Said | undefined> {
  const isOwn = botOf(parts, message.author) !== undefined;
  const ownReply = isOwn ? await replyEndedBy(parts, message) : undefined;
  if (isOwn && ownReply === undefined) {
    return undefined;
  }
  const history = await readHistory();
  const heard = history.filter((each) => isHeard(parts, each));
  const earlier = await speechesOf(parts, [...heard, message]);
  const last = earlier.pop();
  if (last?.id !== message.id) {
    return undefined;
  }
  // As the agent wrote it, and so without the file that a very long one is posted as.
  const speech =
    ownReply === undefined ? last : speechOf(parts, { ...message, attachments: [] }, ownReply);
  return { speech, earlier, history };
}

async function replyEndedBy(parts: BridgeParts, message: APIMessage): Promise<string | undefined> {
  const posted = await postOf(parts, message);
  const turn = posted && endsReply(posted) ? posted.subject.turn : undefined;
  return turn === undefined ? undefined : readReply(parts.ledger, turn);
}

async function speechesOf(parts: BridgeParts, messages: APIMessage[]): Promise<Speech[]> {
  const speeches: Speech[] = [];
  /** By the id of each bot that has shown itself to be a Quipu's, its reply so far. */
  const unfinished = new Map<string, string[]>();
  for (const message of messages) {
    const { author, content } = message;
    const begun = unfinished.get(author.id) ?? [];
    const form = await formOf(parts, message, unfinished.has(author.id));
    if (form === 'whole') {
      speeches.push(speechOf(parts, message, content));
    } else if (form === 'lastPart') {
      speeches.push(speechOf(parts, message, replyIn([...begun, content])));
      unfinished.set(author.id, []);
    } else {
      unfinished.set(author.id, form === 'part' ? [...begun, content] : begun);
    }
  }
  return speeches;
}

async function formOf(
  parts: BridgeParts,
  message: APIMessage,
  isQuipu: boolean,
): Promise<'whole' | 'part' | 'lastPart' | 'furniture'> {
  const { author, content } = message;
  if (roleOf(parts, author.id) !== 'agent') {
    return 'whole';
  }
  if (botOf(parts, author) !== undefined) {
    const kind = (await postOf(parts, message))?.subject.kind;
    if (kind !== 'reply' && kind !== 'echo') {
      return 'furniture';
    }
    // An echo is heard by no bot, but belongs to what was said before. It may be of an old reply.
    const unended = kind === 'reply' ? 'part' : 'whole';
    return hasFooter(content) ? 'lastPart' : unended;
  }
  if (hasFooter(content)) {
    return 'lastPart';
  }
  if (isQuipu || isFurniture(content)) {
    return mayBePart(content) ? 'part' : 'furniture';
  }
  return 'whole';
}

function postOf({ outbox }: BridgeParts, message: APIMessage): Promise<Posted | undefined> {
  return outbox.postOf({ channelId: message.channel_id, messageId: message.id });
}
