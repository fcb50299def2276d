import {
  Routes,
  type APIMessage,
  type APIReaction,
  type APIUser,
  type GatewayMessageReactionAddDispatchData,
} from 'discord-api-types/v10';
import type { MessageAddress, Posted } from '../../delivery/contract';
import { lacksPart } from '../../delivery/simpler';
import type { Bot } from '../../gateway/contract';
import { glyphOf } from '../../glyphs';
import { tell } from '../../intake/notices';
import { persist } from '../../intake/persist';
import type { BridgeParts } from '../../parts';
import { may } from '../../roles';
import { NOT_SHOWN_WHOLE } from './card';

type Decision = 'allow' | 'deny';

interface Card {
  post: Posted;
  message: APIMessage;
}

const PAGE_SIZE = 100;
/** Discord lists those who made a super reaction apart from the others. */
const REACTION_TYPES = { normal: '0', burst: '1' };

export async function hearReaction(
  parts: BridgeParts,
  bot: Bot,
  reaction: GatewayMessageReactionAddDispatchData,
): Promise<void> {
  const glyph = glyphOf(reaction.emoji.name ?? '');
  if ((glyph !== 'allow' && glyph !== 'deny') || !may(parts, reaction.user_id, 'decide')) {
    return;
  }
  const address = { channelId: reaction.channel_id, messageId: reaction.message_id };
  const post = await parts.outbox.postOf(address);
  // Every bot in a thread hears it.
  if (post?.bot !== bot.settings.name || !isOpenRequest(parts, post)) {
    return;
  }
  if (glyph === 'deny') {
    return settle(parts, post, 'deny');
  }
  // After an outage events come late, and a ❌ may be right behind this one.
  const { message, isDenied } = await persist(parts, bot, async () => {
    const fetched = await fetchMessage(bot, post);
    return { message: fetched, isDenied: await hasDecided(parts, bot, fetched, 'deny') };
  });
  await (isDenied ? settle(parts, post, 'deny') : allow(parts, bot, { post, message }));
}

/** Counts the reactions that were made while the bot did not listen. Both at once are a denial. */
export async function countReactions(parts: BridgeParts, bot: Bot, card: Card): Promise<void> {
  const { post, message } = card;
  if (!isOpenRequest(parts, post)) {
    return;
  }
  if (await hasDecided(parts, bot, message, 'deny')) {
    await settle(parts, post, 'deny');
  } else if (await hasDecided(parts, bot, message, 'allow')) {
    await allow(parts, bot, card);
  }
}

export function fetchMessage(bot: Bot, address: MessageAddress): Promise<APIMessage> {
  const route = Routes.channelMessage(address.channelId, address.messageId);
  return bot.request({ method: 'GET', route });
}

function isOpenRequest({ view }: BridgeParts, { subject }: Posted): boolean {
  return subject.kind === 'approval' && view().approvals.some(({ id }) => id === subject.id);
}

function allow(parts: BridgeParts, bot: Bot, { post, message }: Card): Promise<void> {
  return lacksPart(message.content)
    ? tell(parts, bot, message, { key: `not-whole:${message.id}`, content: NOT_SHOWN_WHOLE })
    : settle(parts, post, 'allow');
}

async function settle({ room }: BridgeParts, post: Posted, decision: Decision): Promise<void> {
  await room.run({ type: 'settle', approval: post.subject.id ?? '', decision, place: 'discord' });
}

async function hasDecided(
  parts: BridgeParts,
  bot: Bot,
  message: APIMessage,
  decision: Decision,
): Promise<boolean> {
  const spellings = message.reactions?.filter(
    ({ emoji }) => glyphOf(emoji.name ?? '') === decision,
  );
  for (const reaction of spellings ?? []) {
    for await (const user of reactors(bot, message, reaction)) {
      if (may(parts, user.id, 'decide')) {
        return true;
      }
    }
  }
  return false;
}

async function* reactors(
  bot: Bot,
  message: APIMessage,
  { emoji, count_details: counts }: APIReaction,
): AsyncGenerator<APIUser> {
  const route = Routes.channelMessageReaction(message.channel_id, message.id, emoji.name ?? '');
  for (const kind of (['normal', 'burst'] as const).filter((each) => counts[each] > 0)) {
    let page: APIUser[] = [];
    do {
      const after = page.at(-1)?.id;
      const query = { type: REACTION_TYPES[kind], limit: `${PAGE_SIZE}`, ...(after && { after }) };
      page = await bot.request<APIUser[]>({ method: 'GET', route, query });
      yield* page;
    } while (page.length === PAGE_SIZE);
  }
}
