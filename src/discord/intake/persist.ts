import { setTimeout as sleep } from 'node:timers/promises';
import { Backoff } from '../../common/backoff';
import { messageOf } from '../../common/errors';
import { isFinal } from '../delivery/refusals';
import type { Bot } from '../gateway/contract';
import type { BridgeParts } from '../parts';

const FIRST_WAIT_MS = 250;
const LONGEST_WAIT_MS = 30_000;

/** Runs a task while the bot is connected, and again until it succeeds, is refused or the bridge closes. */
export async function persist<Value>(
  { closing, log }: Pick<BridgeParts, 'closing' | 'log'>,
  bot: Bot,
  task: () => Promise<Value>,
): Promise<Value> {
  const backoff = new Backoff(LONGEST_WAIT_MS, FIRST_WAIT_MS);
  for (;;) {
    await bot.connected();
    try {
      return await task();
    } catch (error) {
      if (closing.aborted || isFinal(error)) {
        throw error;
      }
      log.info(`Discord: ${bot.settings.name} will try again: ${messageOf(error)}`);
      await sleep(backoff.next(), undefined, { signal: closing });
    }
  }
}

/** Waits for the work, which goes on by itself if it takes too long. Rejects when the bridge closes. */
export async function waitAtMost(
  { closing }: Pick<BridgeParts, 'closing'>,
  limitMs: number,
  work: Promise<unknown>,
): Promise<void> {
  const over = new AbortController();
  const signal = AbortSignal.any([closing, over.signal]);
  try {
    await Promise.race([work, sleep(limitMs, undefined, { signal })]);
  } finally {
    over.abort();
  }
}
