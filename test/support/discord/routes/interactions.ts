import {
  RESTJSONErrorCodes as Code,
  InteractionType,
  MessageFlags,
  MessageType,
  InteractionResponseType as Response,
} from 'discord-api-types/v10';
import * as z from 'zod';
import { refuseIfArchived } from '../channels';
import { isPrivate, type Interaction } from '../interaction';
import { messageBody, modalBody, parsed } from '../limits';
import { compose, edit, publish, remove } from '../messages';
import { Message } from '../model';
import { messagePayload } from '../payloads';
import { Refusal, demand, found } from '../refusal';
import type { Call, Routes } from '../request';

const ACKNOWLEDGE_WITHIN = 3000;
const TOKEN_LASTS = 15 * 60_000;
const REPLY = '/webhooks/:app/:token/messages/:reply';

const callbackSchema = z.strictObject({ type: z.enum(Response), data: z.unknown().optional() });

export const INTERACTION_ROUTES: Routes = {
  'POST /interactions/:interaction/:token/callback': (call) => {
    const { world, params, body } = call;
    const { type, data } = parsed(callbackSchema, body);
    const interaction = world.interactions.find(
      ({ id, token }) => id === params.interaction && token === params.token,
    );
    if (interaction?.response) {
      const code = Code.InteractionHasAlreadyBeenAcknowledged;
      throw new Refusal(400, code, 'Interaction has already been acknowledged.');
    }
    const isInTime = world.now - interaction?.createdAt <= ACKNOWLEDGE_WITHIN;
    respond(call, found(isInTime ? interaction : undefined, Code.UnknownInteraction), type, data);
    interaction.response = type;
  },
  'POST /webhooks/:app/:token': (call) => {
    const interaction = acknowledged(call);
    const { original, bot } = interaction;
    // The first follow-up takes the place of "thinking", and is as private as that was.
    const message =
      original?.flags & MessageFlags.Loading
        ? rewrite(call, original, call.body)
        : reply(call, interaction, composed(call, interaction, call.body));
    return messagePayload(call.world, message, bot);
  },
  [`GET ${REPLY}`]: (call) => messagePayload(call.world, named(call), acknowledged(call).bot),
  [`PATCH ${REPLY}`]: (call) =>
    messagePayload(call.world, rewrite(call, named(call), call.body), acknowledged(call).bot),
  [`DELETE ${REPLY}`]: (call) => remove(call.world, named(call)),
};

function respond(call: Call, interaction: Interaction, type: Response, data: unknown): void {
  const { channel, bot, message } = interaction;
  switch (type) {
    case Response.ChannelMessageWithSource:
      interaction.original = reply(call, interaction, composed(call, interaction, data));
      break;
    case Response.DeferredChannelMessageWithSource: {
      const thinking = new Message(channel, bot.user, call.world.now);
      thinking.flags = MessageFlags.Loading | (messageBody(data).flags ?? 0);
      interaction.original = reply(call, interaction, thinking);
      break;
    }
    case Response.DeferredMessageUpdate:
    case Response.UpdateMessage:
      demand(message, 'the interaction has no message to update');
      interaction.original =
        type === Response.UpdateMessage ? rewrite(call, message, data) : message;
      break;
    case Response.Modal:
      demand(interaction.type !== InteractionType.ModalSubmit, 'a modal cannot open another');
      interaction.modal = modalBody(data);
      break;
    default:
      demand(false, `${Response[type]} does not answer this interaction`);
  }
}

function composed({ world, files }: Call, { channel, bot }: Interaction, body: unknown): Message {
  return compose(world, channel, bot.user, messageBody(body), files);
}

function reply({ world }: Call, interaction: Interaction, message: Message): Message {
  message.applicationId = interaction.bot.id;
  if (interaction.type === InteractionType.ApplicationCommand) {
    message.type = MessageType.ChatInputCommand;
  }
  interaction.replies.push(message);
  return isPrivate(message) ? message : publish(world, message);
}

function rewrite({ world, files }: Call, message: Message, data: unknown): Message {
  const body = messageBody(data);
  const wantsPrivacy = body.flags & MessageFlags.Ephemeral;
  demand(!wantsPrivacy || isPrivate(message), 'a public reply cannot become ephemeral');
  if (!isPrivate(message)) {
    refuseIfArchived(message.channel);
  }
  message.flags &= ~MessageFlags.Loading;
  edit(world, message, body, files);
  return message;
}

function acknowledged({ world, params }: Call): Interaction {
  const interaction = world.interactions.find(
    ({ bot, token, response }) => response && bot.id === params.app && token === params.token,
  );
  if (world.now - found(interaction, Code.UnknownWebhook).createdAt > TOKEN_LASTS) {
    throw new Refusal(401, Code.InvalidWebhookToken, 'Invalid Webhook Token');
  }
  return interaction;
}

function named(call: Call): Message {
  const { original, replies } = acknowledged(call);
  const { reply: id } = call.params;
  const message = id === '@original' ? original : replies.find((each) => each.id === id);
  return found(message?.isDeleted ? undefined : message, Code.UnknownMessage);
}
