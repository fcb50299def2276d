import { DiscordAPIError, RequestMethod, type REST } from 'discord.js';
import { messageOf } from '../../../common/errors';
import type { RestRequest } from '../contract';
import { BAD_TOKEN } from '../failures';
import type { Outcome, Report } from '../protocol';

const UNAUTHORIZED = 401;
const METHODS = {
  GET: RequestMethod.Get,
  POST: RequestMethod.Post,
  PUT: RequestMethod.Put,
  PATCH: RequestMethod.Patch,
  DELETE: RequestMethod.Delete,
};

export async function perform(
  rest: REST,
  { method, route, query, body, files, isAnonymous }: RestRequest,
  report: (report: Report) => void,
): Promise<Outcome> {
  try {
    const value = await rest.request({
      method: METHODS[method],
      fullRoute: route,
      query: query && new URLSearchParams(query),
      body,
      files: files?.map(({ name, text }) => ({
        name,
        data: Buffer.from(text),
        contentType: 'text/plain; charset=utf-8',
      })),
      auth: !isAnonymous,
    });
    return { value: value instanceof ArrayBuffer ? undefined : value };
  } catch (error) {
    if (isUnauthorized(error) && !isAnonymous) {
      // No refusal of the request, which will pass with a new token.
      report({ type: 'failed', connection: BAD_TOKEN });
      return { message: BAD_TOKEN.reason };
    }
    // An answer without a code is from something on the way to Discord, such as a proxy.
    return error instanceof DiscordAPIError && typeof error.code === 'number'
      ? { message: error.message, refusal: { status: error.status, code: error.code } }
      : { message: messageOf(error) };
  }
}

export function isUnauthorized(error: unknown): boolean {
  return error instanceof DiscordAPIError && error.status === UNAUTHORIZED;
}
