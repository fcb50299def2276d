import {
  GatewayDispatchEvents,
  InteractionResponseType,
  MessageFlags,
  RESTJSONErrorCodes,
  Routes,
  type APIInteraction,
  type APIInteractionResponse,
  type APIModalInteractionResponseCallbackData,
  type APIUser,
} from 'discord-api-types/v10';
import type { Disposable } from '../common/emitter';
import { Recent } from '../common/recent';
import type { Body } from './delivery/contract';
import { isRefusal } from './delivery/refusals';
import type { Bot, TextFile } from './gateway/contract';
import { masked } from './text/mask';

/** What only the person who clicked or typed gets to see. It pings nobody. */
export type Answer = Pick<Body, 'content' | 'files'>;

/** Discord repeats an event within minutes or not at all. */
const REMEMBERED_IDS = 1000;

/** Calls the listener once for each click, form and command, however often its event comes. */
export function onInteraction(
  bot: Bot,
  listener: (interaction: APIInteraction) => void,
): Disposable {
  const seen = new Recent<true>(REMEMBERED_IDS);
  return bot.onEvent((event) => {
    if (event.t !== GatewayDispatchEvents.InteractionCreate || seen.get(event.d.id)) {
      return;
    }
    seen.set(event.d.id, true);
    listener(event.d);
  });
}

/** In a server it comes as a member, and in a DM by itself. */
export function userOf({ member, user }: APIInteraction): APIUser {
  const found = member?.user ?? user;
  if (!found) {
    throw new Error('Discord sent an interaction without a user.');
  }
  return found;
}

/** Discord waits three seconds for this. Whoever has to ask the room first calls `defer`. */
export function respond(bot: Bot, interaction: APIInteraction, answer: Answer): Promise<void> {
  const { body, files } = outgoing(answer);
  const data = { ...body, flags: MessageFlags.Ephemeral };
  const type = InteractionResponseType.ChannelMessageWithSource;
  return acknowledge(bot, interaction, { type, data }, files);
}

export function refuse(bot: Bot, interaction: APIInteraction): Promise<void> {
  return respond(bot, interaction, { content: 'Not authorized' });
}

/** Shows that the bot is thinking, until `finish` is called. That has fifteen minutes. */
export function defer(bot: Bot, interaction: APIInteraction): Promise<void> {
  const type = InteractionResponseType.DeferredChannelMessageWithSource;
  return acknowledge(bot, interaction, { type, data: { flags: MessageFlags.Ephemeral } });
}

export async function finish(bot: Bot, interaction: APIInteraction, answer: Answer): Promise<void> {
  const route = Routes.webhookMessage(interaction.application_id, interaction.token);
  await bot.request({ method: 'PATCH', route, ...outgoing(answer), isAnonymous: true });
}

/** Takes a click or a form without a word, for when the message that it came on will tell. */
export function accept(bot: Bot, interaction: APIInteraction): Promise<void> {
  return acknowledge(bot, interaction, { type: InteractionResponseType.DeferredMessageUpdate });
}

/** Says something after all, once the interaction has been acknowledged. */
export async function followUp(
  bot: Bot,
  interaction: APIInteraction,
  answer: Answer,
): Promise<void> {
  const { body, files } = outgoing(answer);
  await bot.request({
    method: 'POST',
    route: Routes.webhook(interaction.application_id, interaction.token),
    body: { ...body, flags: MessageFlags.Ephemeral },
    files,
    isAnonymous: true,
  });
}

/** It can only be the first response. Nothing masks it, since what it holds comes back as typed. */
export function showModal(
  bot: Bot,
  interaction: APIInteraction,
  data: APIModalInteractionResponseCallbackData,
): Promise<void> {
  return acknowledge(bot, interaction, { type: InteractionResponseType.Modal, data });
}

async function acknowledge(
  bot: Bot,
  { id, token }: APIInteraction,
  body: APIInteractionResponse,
  files?: TextFile[],
): Promise<void> {
  const route = Routes.interactionCallback(id, token);
  try {
    await bot.request({ method: 'POST', route, body, files, isAnonymous: true });
  } catch (error) {
    // A request is tried again when its answer is lost, although the first one may have landed.
    if (!isRefusal(error, RESTJSONErrorCodes.InteractionHasAlreadyBeenAcknowledged)) {
      throw error;
    }
  }
}

function outgoing({ content, files }: Answer): {
  body: { content: string; allowed_mentions: { parse: [] } };
  files?: TextFile[];
} {
  return {
    body: { content: masked(content), allowed_mentions: { parse: [] } },
    files: files?.map(({ name, text }) => ({ name, text: masked(text) })),
  };
}
