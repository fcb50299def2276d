import { setTimeout as sleep } from 'node:timers/promises';
import { APIVersion } from 'discord-api-types/v10';
import * as z from 'zod';
import { messageOf } from '../../common/errors';
import { RefusalError } from '../gateway/contract';
import { TOKEN_IS_REFUSED } from './advice';
import type { Get } from './inspect-channel';

export interface Access {
  token: string;
  apiUrl?: string;
  signal?: AbortSignal;
}

/** Another token is needed. */
export class BadTokenError extends Error {}

const DISCORD_API = 'https://discord.com/api';
// Discord's firewall turns away what does not call itself so.
const USER_AGENT = 'DiscordBot (quipu, 1)';
const LIMIT_MS = 15_000;
const ATTEMPTS = 3;
const UNAUTHORIZED = 401;
const TOO_MANY_REQUESTS = 429;

const refusalSchema = z.object({ message: z.string(), code: z.number() });
const rateLimitSchema = z.object({ retry_after: z.number().max(LIMIT_MS / 1000) });

/** Reads from Discord with a plain `fetch`, which takes no worker and none of the day's logins. */
export function readerFor(access: Access): Get {
  return async <Result>(route: string) => {
    for (let attempt = 1; ; attempt++) {
      const { status, body } = await exchange(access, route);
      const pause = rateLimitSchema.safeParse(body).data?.retry_after;
      if (status !== TOO_MANY_REQUESTS || pause === undefined || attempt === ATTEMPTS) {
        return valueOf(status, body) as Result;
      }
      await sleep(pause * 1000, undefined, { signal: access.signal });
    }
  };
}

async function exchange(
  { token, apiUrl = DISCORD_API, signal }: Access,
  route: string,
): Promise<{ status: number; body: unknown }> {
  try {
    const response = await fetch(`${apiUrl.replace(/\/+$/, '')}/v${APIVersion}${route}`, {
      headers: { Authorization: `Bot ${token}`, 'User-Agent': USER_AGENT },
      redirect: 'manual',
      signal: AbortSignal.any([AbortSignal.timeout(LIMIT_MS), ...(signal ? [signal] : [])]),
    });
    return { status: response.status, body: await response.json().catch(() => undefined) };
  } catch (error) {
    signal?.throwIfAborted();
    const cause = messageOf((error instanceof Error && error.cause) || error);
    throw new Error(`Discord cannot be reached at ${apiUrl} (${cause}).`, { cause: error });
  }
}

function valueOf(status: number, body: unknown): unknown {
  if (status < 300 && body !== undefined) {
    return body;
  }
  if (status === UNAUTHORIZED) {
    throw new BadTokenError(TOKEN_IS_REFUSED);
  }
  if (status === TOO_MANY_REQUESTS || status >= 500) {
    throw new Error(`Discord cannot answer now (status ${status}). Try again in a moment.`);
  }
  const refusal = refusalSchema.safeParse(body).data;
  throw refusal
    ? new RefusalError(`Discord answered: ${refusal.message}`, status, refusal.code)
    : new Error(`The answer (status ${status}) is not Discord’s. Check "apiUrl" and any proxy.`);
}
