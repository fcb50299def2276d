import { setTimeout as sleep } from 'node:timers/promises';
import { RESTJSONErrorCodes } from 'discord-api-types/v10';
import { Backoff } from '../../common/backoff';
import type { Posted } from '../delivery/contract';
import { isFinal, isRefusal } from '../delivery/refusals';
import type { Bot } from '../gateway/contract';
import type { BridgeParts } from '../parts';
import type { KindName } from './action';
import { countReactions, fetchMessage } from './approval/reactions';

const GONE = [RESTJSONErrorCodes.UnknownMessage, RESTJSONErrorCodes.UnknownChannel];
const FIRST_PAUSE_MS = 500;
const LONGEST_PAUSE_MS = 30_000;

/** Looks at what has become of the bot's open cards while it was not listening. */
export async function catchUp(
  parts: BridgeParts,
  bot: Bot,
  { kind, onGone }: { kind: KindName; onGone: (post: Posted) => void },
): Promise<void> {
  async function look(post: Posted): Promise<void> {
    const backoff = new Backoff(LONGEST_PAUSE_MS, FIRST_PAUSE_MS);
    // When the bot has gone offline again, its next connection begins anew.
    while (bot.connection.state === 'connected') {
      try {
        await countReactions(parts, bot, { post, message: await fetchMessage(bot, post) });
        return;
      } catch (error) {
        if (isRefusal(error, ...GONE)) {
          onGone(post);
          return;
        }
        if (isFinal(error)) {
          throw error;
        }
      }
      await sleep(backoff.next(), undefined, { signal: parts.closing });
    }
  }

  const posts = await parts.outbox.openPosts(kind);
  for (const post of posts.filter((each) => each.bot === bot.settings.name)) {
    parts.detach(look(post));
  }
}
