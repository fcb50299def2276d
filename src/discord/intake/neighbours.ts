/**
 * Several members of a shared room may have a bot in one thread. Each machine hears other people, and
 * the database may be away, so they agree on who answers from the one thing that all of them see alike:
 * the thread as Discord has it.
 */
import type { APIMessage } from 'discord-api-types/v10';
import type { Addressee } from './mentions';
import { hasFooter, isFurniture } from './quipu-posts';
import type { Said } from './speech';

/** A word that may be what another machine calls its bot. A package such as `@types/node` is none. */
const PLAIN_CALL = /^\s*@[\p{L}\p{N}_.-]+(?:[\s,:]|$)/u;

/** Whether a message that calls on none of `own` is for another machine's bot to answer. */
export function isForNeighbour({ speech, history }: Said, own: Addressee[]): boolean {
  const { named, repliedTo, message, text } = speech;
  if (named.length > 0) {
    return false;
  }
  const isForeign = (id: string): boolean => !own.some(({ userId }) => userId === id);
  if (PLAIN_CALL.test(text) || botsMentionedIn(message).some(isForeign)) {
    return true;
  }
  const holder = repliedTo === undefined ? floorHolderIn(history) : undefined;
  return holder !== undefined && isForeign(holder);
}

/** The user id of the Quipu bot that last replied or was called, else of the first that posted. */
function floorHolderIn(history: APIMessage[]): string | undefined {
  const present = history
    .filter(({ author, content }) => author.bot && (hasFooter(content) || isFurniture(content)))
    .map(({ author }) => author.id);
  // Until one has posted, nothing tells a Quipu's bot from any other.
  const counts = (id: string): boolean => present.length === 0 || present.includes(id);
  const holders = history.flatMap((message) => {
    if (message.author.bot) {
      return hasFooter(message.content) ? [message.author.id] : [];
    }
    return botsMentionedIn(message).filter(counts).slice(0, 1);
  });
  return holders.at(-1) ?? present[0];
}

/** In the order of the text. Discord also lists the author of what is replied to, who is left out. */
function botsMentionedIn({ mentions, content }: APIMessage): string[] {
  return mentions
    .filter(({ bot, id }) => bot && content.includes(id))
    .map(({ id }) => id)
    .sort((a, b) => content.indexOf(a) - content.indexOf(b));
}
