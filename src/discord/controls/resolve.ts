import type { Subject } from '../../ledger/discord-patches';
import type { Hash } from '../../ledger/record';
import { turnIdOf } from '../../room/ids';
import type { MessageAddress } from '../delivery/contract';
import type { Bot } from '../gateway/contract';
import type { Link } from '../links';
import { readTurn } from '../mirror/turn-reader';
import type { BridgeParts } from '../parts';

/** These carry glyphs and answers of their own, such as the 🔁 that opens an override. */
const CARDS: Subject['kind'][] = [
  'approval',
  'question',
  'conflict',
  'contest',
  'override',
  'note',
];

/** What a reaction is about, for one bot. */
export interface Target {
  message: MessageAddress;
  link: Link;
  /**
   * `latest`: the Workbench, which shows whichever turn is the last.
   * `card`: something that is no part of the conversation.
   * `unrelated`: a message of no turn. `others`: one that is another bot's to answer for.
   */
  about: { turn: string } | 'latest' | 'card' | 'unrelated' | 'others';
  /** If the message is a cue: the record that it tells of. */
  cue?: Hash;
}

/**
 * Maps a message to a conversation of the bot's: a post of its own in a thread or a DM, a person's
 * message in a thread, or the one that a thread was opened from. Undefined if there is none.
 */
export async function resolve(
  parts: BridgeParts,
  bot: Bot,
  message: MessageAddress,
  authorId?: string,
): Promise<Target | undefined> {
  const { links, outbox, bots } = parts;
  const { name } = bot.settings;
  // The outbox may wait for a send under way, which a person's message need not.
  const mayBePost = authorId === undefined || bots.some(({ self }) => self?.userId === authorId);
  const post = mayBePost ? await outbox.postOf(message) : undefined;
  if (post?.subject.scope !== undefined) {
    const link = links.of(post.subject.scope);
    const cue = post.subject.kind === 'cue' ? post.subject.id : undefined;
    return link?.bot === name ? { message, link, about: topicOf(post.subject), cue } : undefined;
  }

  // A thread has the id of the message that it was opened from.
  const present = [message.channelId, message.messageId].flatMap((id) => links.inThread(id));
  const link = present.find((each) => each.bot === name);
  if (!link) {
    return undefined;
  }
  const takers = await takersOf(parts, present, message);
  if (takers.includes(link)) {
    return { message, link, about: { turn: turnIdOf(parts.ledger.home, link.scope, message) } };
  }
  const isSpokesman = takers.length === 0 && link === present[0];
  return { message, link, about: isSpokesman ? 'unrelated' : 'others' };
}

function topicOf({ kind, turn }: Subject): Target['about'] {
  if (CARDS.includes(kind)) {
    return 'card';
  }
  if (turn !== undefined) {
    return { turn };
  }
  return kind === 'workbench' ? 'latest' : 'unrelated';
}

/** Those whose conversation has a turn for the message. */
async function takersOf(
  { ledger }: BridgeParts,
  links: Link[],
  message: MessageAddress,
): Promise<Link[]> {
  const turns = await Promise.all(
    links.map(({ scope }) => readTurn(ledger, turnIdOf(ledger.home, scope, message))),
  );
  return links.filter((_, index) => turns[index]);
}
