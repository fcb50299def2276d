import { InteractionResponseType } from 'discord-api-types/v10';
import type { RestRequest } from './contract';

const NOBODY = { allowed_mentions: { parse: [] } };
const MESSAGE_ROUTE = /^\/(channels\/\d+\/messages(\/\d+)?$|webhooks\/)/;
const MESSAGE_RESPONSES: unknown[] = [
  InteractionResponseType.ChannelMessageWithSource,
  InteractionResponseType.UpdateMessage,
];

/** Unless told otherwise, Discord pings everybody whom a message or an edit names. */
export function withoutPings(request: RestRequest): RestRequest {
  const { route, body } = request;
  if (body && MESSAGE_ROUTE.test(route)) {
    return { ...request, body: quiet(body) };
  }
  const { type, data } = (body ?? {}) as { type?: unknown; data?: object };
  return route.startsWith('/interactions/') && data && MESSAGE_RESPONSES.includes(type)
    ? { ...request, body: { ...body, data: quiet(data) } }
    : request;
}

function quiet(message: { allowed_mentions?: unknown }): object {
  return message.allowed_mentions ? message : { ...message, ...NOBODY };
}
