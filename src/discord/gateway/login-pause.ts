import type { APIGatewaySessionStartLimit } from 'discord-api-types/v10';

const WINDOW_MS = 5000;
/** Logins left for the owner's other programs, and for those that Discord has yet to count. */
const RESERVE = 20;

/**
 * How long a login must wait. Discord resets the token of a bot that uses up its day's logins, so
 * the second half of them is spread over what remains of the day.
 */
export function loginPause(limit: APIGatewaySessionStartLimit, sinceLastMs: number): number {
  const { total, remaining, reset_after: resetMs, max_concurrency: perWindow } = limit;
  if (remaining <= RESERVE) {
    return Math.max(resetMs, WINDOW_MS);
  }
  const share = remaining < total / 2 ? resetMs / (remaining - RESERVE) : 0;
  return Math.max(0, Math.max(WINDOW_MS / perWindow, share) - sinceLastMs);
}
