import { Routes } from 'discord-api-types/v10';
import type { Page } from './book';
import type { Body } from './contract';
import type { DeliveryParts, Errand } from './parts';
import { digestOf, maskedBody, payloadOf } from './payload';
import { offered, simplifying } from './simpler';
import type { Wish } from './wishes';

const MIN_REST_MS = 1000;
const MAX_REST_MS = 15_000;

/** Makes a message show the latest body. Rejects if Discord refuses. */
export async function edit(parts: DeliveryParts, page: Page, wish: Wish<Errand>): Promise<Errand> {
  const isShown = (): boolean => digestOf(maskedBody(wish.latest.post.body)) === page.shown;
  if (isShown()) {
    return wish.take();
  }
  // The last body of a post does not wait.
  while (wish.latest.post.isOpen && performance.now() < page.restsUntil) {
    await parts.courier.waits.atMost(page.restsUntil - performance.now(), wish.changed());
  }
  return parts.courier.persist(wish.latest.bot, async () => {
    const errand = wish.take();
    if (!isShown()) {
      await editOnce(parts, page, errand);
    }
    return errand;
  });
}

async function editOnce(parts: DeliveryParts, page: Page, { bot, post }: Errand): Promise<void> {
  const { book, courier, ownerId } = parts;
  const { channelId, messageId } = page.standing;
  page.shown = undefined;
  if (post.isOpen) {
    // This edit and the next go unrecorded, so after a crash the recorded digest would mislead.
    await book.amend(page, { digest: undefined, isOpen: true });
  }
  const route = Routes.channelMessage(channelId, messageId);
  const offer = (body: Body): Promise<void> =>
    courier.requestIn(bot, channelId, { method: 'PATCH', route, ...payloadOf(body, ownerId) });
  const body = maskedBody(post.body);
  const start = performance.now();
  try {
    await offered(body, offer, (refusal) => courier.warn(bot, simplifying(post, refusal)));
    page.shown = digestOf(body);
  } finally {
    // A rate limit shows only in how long a request takes.
    const end = performance.now();
    page.restsUntil = end + Math.min(Math.max(2 * (end - start), MIN_REST_MS), MAX_REST_MS);
  }
}
