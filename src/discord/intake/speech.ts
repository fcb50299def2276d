import { MessageType, type APIMessage, type APIUser } from 'discord-api-types/v10';
import type { Posted } from '../delivery/contract';
import type { BridgeParts } from '../parts';
import { may, roleOf } from '../roles';
import { botsNamedIn, mentionsOthers, type Addressee } from './mentions';
import { hasFooter, isFurniture, mayBePart, withoutFooter } from './quipu-posts';
import type { Addressing } from './route';

/** What somebody who is admitted has said, in one message or, for a long reply, in several. */
export interface Speech extends Addressing {
  /** Of `message`. */
  id: string;
  /** The last, if there are several. */
  message: APIMessage;
  /** The speaker's. */
  name: string;
  text: string;
}

export interface Said {
  speech: Speech;
  /** What precedes it in its thread, oldest first. */
  earlier: Speech[];
}

/** A webhook can take any name, and a system message is only signed with somebody's. */
export function isHeard(parts: BridgeParts, { type, webhook_id, author }: APIMessage): boolean {
  const isWritten = type === MessageType.Default || type === MessageType.Reply;
  return isWritten && webhook_id === undefined && may(parts, author.id, 'talk');
}

export function addresseesOf({ bots }: BridgeParts): Addressee[] {
  return bots.flatMap(({ self, settings: { name } }) => (self ? { ...self, name } : []));
}

export function nameOf(user: APIUser): string {
  return user.global_name ?? user.username;
}

/** Undefined for a bot's message that is no reply, or not yet the end of one. */
export async function readSpeech(
  parts: BridgeParts,
  message: APIMessage,
  readHistory: () => Promise<APIMessage[]>,
): Promise<Said | undefined> {
  const isOwn = botOf(parts, message.author) !== undefined;
  if (isOwn && (await postOf(parts, message))?.subject.kind !== 'reply') {
    return undefined;
  }
  const history = (await readHistory()).filter((each) => isHeard(parts, each));
  const earlier = await speechesOf(parts, [...history, message]);
  const speech = earlier.pop();
  return speech?.id === message.id ? { speech, earlier } : undefined;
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
      speeches.push(speechOf(parts, message, [...begun, withoutFooter(content)].join('\n\n')));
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
    if (kind !== 'reply') {
      return kind === 'echo' ? 'whole' : 'furniture';
    }
    return hasFooter(content) ? 'lastPart' : 'part';
  }
  if (hasFooter(content)) {
    return 'lastPart';
  }
  if (isQuipu || isFurniture(content)) {
    return mayBePart(content) ? 'part' : 'furniture';
  }
  return 'whole';
}

function speechOf(parts: BridgeParts, message: APIMessage, text: string): Speech {
  const { id, author, referenced_message: referenced } = message;
  const bots = addresseesOf(parts);
  const byBot = botOf(parts, author);
  const repliedTo = referenced ? botOf(parts, referenced.author) : undefined;
  const repliesToOther = referenced ? referenced.author.id !== author.id : false;
  return {
    ...{ id, message, text, byBot, repliedTo },
    name: byBot ?? nameOf(author),
    role: roleOf(parts, author.id) ?? 'agent',
    named: botsNamedIn(text, bots),
    isForOthers: repliedTo === undefined && (repliesToOther || mentionsOthers(text, bots)),
  };
}

function botOf(parts: BridgeParts, { id }: APIUser): string | undefined {
  return addresseesOf(parts).find(({ userId }) => userId === id)?.name;
}

function postOf({ outbox }: BridgeParts, message: APIMessage): Promise<Posted | undefined> {
  return outbox.postOf({ channelId: message.channel_id, messageId: message.id });
}
