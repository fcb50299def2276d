import path from 'node:path';
import {
  InteractionType,
  Routes,
  type APIInteraction,
  type APIMessageComponentInteraction,
  type APIModalSubmitInteraction,
} from 'discord-api-types/v10';
import { messageOf } from '../../common/errors';
import type { Body } from '../delivery/contract';
import { maskedBody, payloadOf } from '../delivery/payload';
import { lacksPart } from '../delivery/simpler';
import type { Bot } from '../gateway/contract';
import { EMOJI } from '../glyphs';
import { accept, followUp, refuse, showModal, userOf, type Answer } from '../interactions';
import type { BridgeParts } from '../parts';
import { may } from '../roles';
import { actionOf, type Action } from './action';
import type { Board } from './board';
import { NOT_SHOWN_WHOLE } from './approval/card';
import { filledOf } from './components';
import { NOTES_NOT_WHOLE } from './knowledge/card';
import { inLine } from './layout';

type Click = APIMessageComponentInteraction | APIModalSubmitInteraction;

const LONGEST_ERROR = 500;

/** Takes a click on a card, or the form that it opened. Discord is answered before the room is asked. */
export async function hearClick(
  parts: BridgeParts,
  boards: Board[],
  { bot, interaction }: { bot: Bot; interaction: APIInteraction },
): Promise<void> {
  if (!isClick(interaction)) {
    return;
  }
  const action = actionOf(interaction.data.custom_id);
  const board = boards.find(({ kind }) => kind.name === action?.kind);
  if (!action || !board) {
    return;
  }
  if (!may(parts, userOf(interaction).id, 'decide')) {
    return refuse(bot, interaction);
  }
  const form = board.kind.formFor(action);
  if (form) {
    return showModal(bot, interaction, form);
  }
  // The owner's word counts even if it has come too late to be acknowledged.
  const answering = act(parts, board, action, { bot, click: interaction }).catch(
    (error: unknown) => ({
      content: `${EMOJI.warning} ${inLine(messageOf(error), LONGEST_ERROR)}`,
    }),
  );
  await accept(bot, interaction).finally(() => answering);
  const answer = await answering;
  if (answer) {
    await followUp(bot, interaction, answer);
  }
}

async function act(
  parts: BridgeParts,
  board: Board,
  action: Action,
  { bot, click }: { bot: Bot; click: Click },
): Promise<Answer | undefined> {
  const { kind } = board;
  const { message } = click;
  await board.whenHung(action.id);
  const post =
    message &&
    (await parts.outbox.postOf({ channelId: message.channel_id, messageId: message.id }));
  if (!post) {
    return answerStray(parts, await kind.closed(action.id), { bot, click });
  }
  if (post.subject.kind !== action.kind || post.subject.id !== action.id) {
    return { content: 'That button does not belong to this message, so nothing changed.' };
  }
  if (action.verb === 'allow' && lacksPart(message.content)) {
    return { content: NOT_SHOWN_WHOLE };
  }
  if (action.kind === 'note' && action.verb === 'take' && lacksPart(message.content)) {
    return { content: NOTES_NOT_WHOLE };
  }
  const isForm = click.type === InteractionType.ModalSubmit;
  return kind.act(action, isForm ? filledOf(click.data) : new Map());
}

/** A card whose sending a restart cut short is no known post. If it has closed since, it says so now. */
async function answerStray(
  { view, settings }: BridgeParts,
  closed: Body | undefined,
  { bot, click: { message } }: { bot: Bot; click: Click },
): Promise<Answer> {
  if (closed && message) {
    const route = Routes.channelMessage(message.channel_id, message.id);
    await bot.request({
      method: 'PATCH',
      route,
      ...payloadOf(maskedBody(closed), settings.ownerId),
    });
    return { content: 'This was no longer open, so nothing changed. The card now says why.' };
  }
  const room = inLine(path.basename(view().folder));
  return {
    content:
      `This card is not from “${room}”, the folder that this bot serves now, so nothing changed. ` +
      'Answer in the editor that has its folder open.',
  };
}

function isClick(interaction: APIInteraction): interaction is Click {
  return [InteractionType.MessageComponent, InteractionType.ModalSubmit].includes(interaction.type);
}
