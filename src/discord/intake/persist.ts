import { Backoff } from '../../common/backoff';
import { messageOf } from '../../common/errors';
import type { Bot } from '../gateway/contract';
import type { BridgeParts } from '../parts';

const FIRST_WAIT_MS = 250;
const LONGEST_WAIT_MS = 30_000;

/** Reads from Discord until that succeeds, is refused or the bridge closes. */
export function persist<Value>(
  { waits, log }: Pick<BridgeParts, 'waits' | 'log'>,
  bot: Bot,
  task: () => Promise<Value>,
): Promise<Value> {
  return waits.persist(bot, task, {
    backoff: new Backoff(LONGEST_WAIT_MS, FIRST_WAIT_MS),
    onFailure: (error) =>
      log.info(`Discord: ${bot.settings.name} will try again: ${messageOf(error)}`),
  });
}
