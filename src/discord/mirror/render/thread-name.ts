import { LIMITS } from '../../text/limits';
import { shortLine } from './fit';

/** A name is no Markdown, so nothing in it is escaped. */
export function renderThreadName(title: string | undefined, agentName: string): string {
  const nameOf = (text: string): string =>
    shortLine(text.replace(/[\p{Cc}\p{Bidi_Control}]/gu, ' '), LIMITS.threadName, String);
  return nameOf(title ?? '') || nameOf(`Conversation with ${agentName}`);
}
