import {
  ApplicationCommandOptionType,
  ApplicationCommandType,
  InteractionType,
  type APIChatInputApplicationCommandInteraction,
  type APIInteraction,
} from 'discord-api-types/v10';
import { counted } from '../../common/counted';
import type { Disposable } from '../../common/emitter';
import { messageOf } from '../../common/errors';
import { printable } from '../../common/text';
import type { Bot } from '../gateway/contract';
import {
  defer,
  finish,
  onInteraction,
  refuse,
  respond,
  userOf,
  type Answer,
} from '../interactions';
import type { BridgeParts } from '../parts';
import { may } from '../roles';
import { codeBlock, fitted } from '../text/escape';
import { LIMITS } from '../text/limits';
import { MOST_EXAMINED, readExcerpt, type Excerpt, type Wish } from './excerpt';
import { MOST_COUNT, registerTimeline, TIMELINE_COMMAND, USUAL_COUNT } from './timeline-command';

type Command = APIChatInputApplicationCommandInteraction;

/** `/timeline`: the end of the story of a thread or of the room, for the asker's eyes alone. */
export function startTimeline(parts: BridgeParts): Disposable {
  const registered = new Set<Bot>();
  const listeners = parts.bots.flatMap((bot) => [
    bot.onDidConnect((self) => {
      if (!registered.has(bot)) {
        parts.detach(registerTimeline(bot, self).then(() => registered.add(bot)));
      }
    }),
    onInteraction(bot, (interaction) => {
      if (isTimeline(interaction)) {
        parts.detach(answer(parts, bot, interaction));
      }
    }),
  ]);
  return { dispose: () => listeners.forEach((listener) => listener.dispose()) };
}

function renderExcerpt({ lines, count, isCutShort }: Excerpt): Answer {
  const caveat = isCutShort
    ? ` Only the latest ${MOST_EXAMINED.toLocaleString('en')} records were searched.`
    : '';
  if (count === 0) {
    return { content: `There is no such record here.${caveat}` };
  }
  const text = printable(lines.join('\n'));
  const heading = `${counted(count, 'record')}, oldest first.${caveat}`;
  const content = `${heading}\n${codeBlock(text)}`;
  return content.length <= LIMITS.content
    ? { content }
    : { content: heading, files: [{ name: 'timeline.txt', text: `${text}\n` }] };
}

function isTimeline(interaction: APIInteraction): interaction is Command {
  return (
    interaction.type === InteractionType.ApplicationCommand &&
    interaction.data.type === ApplicationCommandType.ChatInput &&
    interaction.data.name === TIMELINE_COMMAND.name
  );
}

async function answer(parts: BridgeParts, bot: Bot, command: Command): Promise<void> {
  const { id: userId } = userOf(command);
  const { channelId } = parts.settings;
  if (!may(parts, userId, 'look')) {
    return refuse(bot, command);
  }
  const isInChannel = command.channel.id === channelId;
  const thread = isInChannel ? undefined : parts.links.inThread(command.channel.id);
  if (thread?.length === 0) {
    const content = `No conversation is mirrored here. Ask in its thread, or in <#${channelId}>.`;
    return respond(bot, command, { content });
  }

  await defer(bot, command);
  const wish = { ...optionsOf(command), thread, seesAll: may(parts, userId, 'decide') };
  const shown = await readExcerpt(parts, wish).then(renderExcerpt, (error: unknown) => ({
    content: fitted(`The timeline cannot be read: ${messageOf(error)}`, LIMITS.content),
  }));
  await finish(bot, command, shown);
}

function optionsOf({ data: { options = [] } }: Command): Pick<Wish, 'count' | 'text'> {
  const count = options.find((option) => option.type === ApplicationCommandOptionType.Integer);
  const text = options.find((option) => option.type === ApplicationCommandOptionType.String);
  return {
    count: Math.min(Math.max(1, count?.value ?? USUAL_COUNT), MOST_COUNT),
    text: text?.value.trim() ?? '',
  };
}
