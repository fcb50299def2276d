import { MessageType, type APIMessage, type APIUser } from 'discord-api-types/v10';
import type { Speaker } from '../../ledger/discord-patches';
import type { BridgeParts } from '../parts';
import { may, roleOf } from '../roles';
import { botsCalledIn, botsNamedIn, mentionsOthers, type Addressee } from './mentions';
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
  /** The same as Discord has it, with the messages of those who are not heard here. */
  history: APIMessage[];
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

/** Undefined for the owner. */
export function speakerOf({ role, name, message }: Speech): Speaker | undefined {
  return role === 'owner' ? undefined : { id: `discord:${message.author.id}`, name, role };
}

export function speechOf(parts: BridgeParts, message: APIMessage, text: string): Speech {
  const { id, author, referenced_message: referenced } = message;
  const bots = addresseesOf(parts);
  const role = roleOf(parts, author.id) ?? 'agent';
  const byBot = botOf(parts, author);
  const repliedTo = referenced ? botOf(parts, referenced.author) : undefined;
  const repliesToOther = referenced ? referenced.author.id !== author.id : false;
  return {
    id,
    message,
    text,
    role,
    byBot,
    repliedTo,
    name: byBot ?? nameOf(author),
    named: role === 'agent' ? botsNamedIn(text, bots) : botsCalledIn(text, bots),
    isForOthers: repliedTo === undefined && (repliesToOther || mentionsOthers(text, bots)),
  };
}

/** The name of the room's bot that the user is. */
export function botOf(parts: BridgeParts, { id }: APIUser): string | undefined {
  return addresseesOf(parts).find(({ userId }) => userId === id)?.name;
}
