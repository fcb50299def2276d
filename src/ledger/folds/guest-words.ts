import { exactLine, oneLine } from '../../common/text';
import type { Speaker } from '../discord-patches';
import type { MessageRow } from './rows';

/**
 * A guest chooses their own name, so it never stands alone, where it could pass for the owner's.
 * `host` is the member whose guest they are, if not this machine's.
 */
export function nameGuest({ name, role }: Speaker, host?: string): string {
  const kind = role === 'human' ? 'guest' : 'guest bot';
  return `${exactLine(oneLine(name))} (${host === undefined ? kind : `${kind} of ${host}`})`;
}

/**
 * Who has written a message and where. Undefined for one that the owner wrote on this machine.
 * `member` is the one whose conversation it is, if that runs on another.
 */
export function describeSender(
  message: Pick<MessageRow, 'from' | 'speaker' | 'source'>,
  member?: string,
): string | undefined {
  const who = message.speaker ? nameGuest(message.speaker) : (message.from ?? member);
  return message.source ? `${who ?? 'You'} in Discord` : who;
}
