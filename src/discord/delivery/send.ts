import { Routes, type APIMessage } from 'discord-api-types/v10';
import type { Page, Posting } from './book';
import type { Body } from './contract';
import { landingOf } from './history';
import type { DeliveryParts, Errand } from './parts';
import { digestOf, likenessOf, maskedBody, nonceOf, payloadOf } from './payload';
import { offered, simplifying } from './simpler';
import type { Wish } from './wishes';

export interface Destination {
  channelId: string;
  isDm: boolean;
  dmRefusal?: number;
}

/**
 * One attempt to send a post, which is safe to make again after any failure, or after a crash.
 * Undefined if it may no longer be sent, and no earlier attempt has landed.
 */
export async function sendOnce(
  parts: DeliveryParts,
  wish: Wish<Errand>,
  destination: Destination,
): Promise<Page | undefined> {
  const { bot, post } = wish.latest;
  const earlier = await parts.book.postings(post.key);
  // A DM that was refused just now has been looked for already.
  const inDoubt = earlier.filter(
    ({ patch }) => destination.dmRefusal === undefined || patch.channelId === destination.channelId,
  );
  const message =
    (await landingOf(parts, bot, inDoubt)) ?? (await create(parts, wish.take(), destination));
  if (!message) {
    if (earlier.length > 0) {
      parts.book.abandon(post.key);
    }
    return undefined;
  }
  const postings = await parts.book.postings(post.key);
  return parts.book.add(
    {
      post: post.key,
      bot: bot.settings.name,
      channelId: message.channel_id,
      messageId: message.id,
      about: post.subject,
      isDm: destination.isDm && message.channel_id === destination.channelId,
      dmRefusal: destination.dmRefusal,
      digest: digestShownBy(message, postings),
      isOpen: wish.latest.post.isOpen === true,
    },
    postings.map(({ hash }) => hash),
  );
}

async function create(
  { book, courier, home, ownerId }: DeliveryParts,
  { bot, post }: Errand,
  { channelId, isDm }: Destination,
): Promise<APIMessage | undefined> {
  if (post.maySend && !(await post.maySend())) {
    return undefined;
  }
  const wanted = maskedBody(post.body);
  const digest = digestOf(wanted);
  const open = post.isOpen
    ? { post: post.key, bot: bot.settings.name, about: post.subject, isDm }
    : undefined;
  const offer = async (body: Body, isBare: boolean): Promise<APIMessage> => {
    const likeness = likenessOf(body);
    await book.announce(post.key, { channelId, likeness, digest, open }, post.causes);
    const payload = payloadOf(body, ownerId);
    const isReply = post.replyTo !== undefined && !isDm && !isBare;
    const reference = { message_id: post.replyTo, fail_if_not_exists: false };
    return courier.request<APIMessage>(bot, {
      method: 'POST',
      route: Routes.channelMessages(channelId),
      files: payload.files,
      body: {
        ...payload.body,
        ...(isReply && { message_reference: reference }),
        nonce: nonceOf(home, post.key, channelId),
        enforce_nonce: true,
      },
    });
  };
  return offered(wanted, offer, (refusal) => courier.warn(bot, simplifying(post, refusal)));
}

/** A nonce or history may bring up the message of any attempt, so this is known only if they agree. */
function digestShownBy(message: APIMessage, postings: Posting[]): string | undefined {
  const likeness = likenessOf(message);
  const alike = postings.filter(({ patch }) => patch.likeness === likeness);
  const [digest, ...others] = new Set(alike.map(({ patch }) => patch.digest));
  return others.length === 0 ? digest : undefined;
}
