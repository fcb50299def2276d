import { Routes, type APIMessage } from 'discord-api-types/v10';
import type { Hash } from '../../ledger/record';
import type { Page } from './book';
import type { Body } from './contract';
import { landingOf } from './history';
import type { DeliveryParts, Errand } from './parts';
import { digestOf, likenessOf, maskedBody, nonceOf, payloadOf } from './payload';
import { offered } from './simpler';
import type { Wish } from './wishes';

export interface Destination {
  channelId: string;
  isDm: boolean;
  dmRefusal?: number;
}

interface Sent {
  message: APIMessage;
  posting: Hash;
  /** Absent if an earlier attempt may have made the message, with another body. */
  digest?: string;
}

/** One attempt to send a post, which is safe to make again after any failure, or after a crash. */
export async function sendOnce(
  parts: DeliveryParts,
  wish: Wish<Errand>,
  destination: Destination,
): Promise<Page> {
  const { bot, post } = wish.latest;
  const earlier = await parts.book.postings(post.key);
  // A DM that was refused just now has been looked for already.
  const inDoubt = earlier.filter(
    ({ patch }) => destination.dmRefusal === undefined || patch.channelId === destination.channelId,
  );
  const landing = await landingOf(parts, bot, inDoubt);
  const { message, posting, digest }: Sent = landing
    ? { message: landing.message, posting: landing.posting.hash }
    : await create(parts, wish.take(), destination, inDoubt.length === 0);
  return parts.book.add(
    {
      post: post.key,
      bot: bot.settings.name,
      channelId: message.channel_id,
      messageId: message.id,
      about: post.subject,
      isDm: destination.isDm && message.channel_id === destination.channelId,
      dmRefusal: destination.dmRefusal,
      digest,
      isOpen: wish.latest.post.isOpen === true,
    },
    posting,
  );
}

async function create(
  { book, courier, home, ownerId }: DeliveryParts,
  { bot, post }: Errand,
  { channelId, isDm }: Destination,
  isFirst: boolean,
): Promise<Sent> {
  const offer = async (body: Body, isBare: boolean): Promise<Sent> => {
    const likeness = likenessOf(body);
    const posting = await book.announce(post.key, { channelId, likeness }, post.causes);
    const payload = payloadOf(body, ownerId);
    const isReply = post.replyTo !== undefined && !isDm && !isBare;
    const reference = { message_id: post.replyTo, fail_if_not_exists: false };
    const message = await courier.request<APIMessage>(bot, {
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
    return { message, posting };
  };
  const body = maskedBody(post.body);
  const sent = await offered(body, offer, ({ message }) =>
    courier.warn(
      bot,
      `tries a simpler ${post.subject.kind}, since Discord refused one: ${message}`,
    ),
  );
  const isAsGiven = isFirst || likenessOf(sent.message) === likenessOf(body);
  return { ...sent, digest: isAsGiven ? digestOf(body) : undefined };
}
