import type { Role } from '../../ledger/record';

/** What decides where a message goes. Bots are given by their names in the setting. */
export interface Addressing {
  role: Role;
  /** Present if one of the room's bots has said it. */
  byBot?: string;
  /** The room's bots that it mentions. */
  named: string[];
  /** The room's bot whose message it replies to. */
  repliedTo?: string;
  /** It mentions somebody else or replies to them, and is no reply to one of the room's bots. */
  isForOthers: boolean;
}

/** A thread as it stands for one message. */
export interface ThreadStanding {
  /** The bots that take part in it, in the order in which they joined. */
  members: string[];
  /** The bots that have left it. */
  former: string[];
  /** What was said before the message, oldest first. */
  earlier: Addressing[];
}

/**
 * The bots that answer a message from somebody who is admitted. Without `thread`, it is in the
 * channel itself. Each bot asks for itself and in its own time, so nothing later may count.
 */
export function respondersTo(message: Addressing, thread?: ThreadStanding): string[] {
  if (message.role === 'agent') {
    // No bot can bring back one that the owner has taken out.
    return message.named.filter((bot) => bot !== message.byBot && !thread?.former.includes(bot));
  }
  if (message.named.length > 0 || !thread || message.isForOthers) {
    return message.named;
  }
  if (message.repliedTo !== undefined && thread.former.includes(message.repliedTo)) {
    return [];
  }
  const candidates = [message.repliedTo, ...floorHolders(thread.earlier), ...thread.members];
  const responder = candidates.find((bot) => bot !== undefined && thread.members.includes(bot));
  return responder === undefined ? [] : [responder];
}

/** Latest first. A bot has the floor once a person calls on it, although its reply is yet to come. */
function floorHolders(earlier: Addressing[]): string[] {
  return [...earlier]
    .reverse()
    .flatMap(({ role, byBot, named }) => (role === 'agent' ? (byBot ?? []) : named));
}
