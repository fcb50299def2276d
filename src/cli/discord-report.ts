import type { RoomClient } from '../room/client';
import type { BotView, DiscordView, OperatorNote } from '../room/discord/views';
import { Notices } from './notices';
import type { Output } from './output';

/** Cyan, magenta, yellow, green and blue. Red would look like an error. */
const COLOURS = [36, 35, 33, 32, 34];

/** Until the room is closed, tells how its bots stand on stderr, and what they do on stdout. */
export function reportDiscord(room: RoomClient, output: Output): void {
  const notices = new Notices(output);
  let names: string[] = [];
  room.watchRoom(({ discord }) => {
    names = discord?.bots.map(({ name }) => name) ?? [];
    notices.show(discord ? noticesOf(discord) : []);
  });
  room.watchNews((news) => {
    if (news.type === 'discord') {
      print(news.note, names, output);
    }
  });
}

function noticesOf({ bots, problem }: DiscordView): string[] {
  const stopped = problem ? [`warning: Discord is off. ${problem}`] : [];
  return [...stopped, ...bots.flatMap(noticesOfBot)];
}

function noticesOfBot({ name, connection, problems }: BotView): string[] {
  const bot = `The Discord bot "${name}"`;
  const warnings = problems.map((problem) => `warning: ${bot} needs a fix. ${problem}`);
  switch (connection.state) {
    case 'connecting':
      return warnings;
    case 'connected':
      return [`${bot} is connected.`, ...warnings];
    case 'offline':
      return [`${bot} is offline. ${connection.reason}`, ...warnings];
    case 'elsewhere':
      return [`${bot} is in use. ${connection.reason}`];
    case 'failed':
      return [`warning: ${bot} has stopped. ${connection.reason}`];
  }
}

function print({ bot, text }: OperatorNote, names: string[], output: Output): void {
  const label = bot.padEnd(Math.max(...names.map((name) => name.length), 0));
  const colour = COLOURS[names.indexOf(bot) % COLOURS.length];
  // A second line could pose as a note of its own.
  output.labelledLine(label, colour, `  ${text.replace(/\r?\n/g, ' ⏎ ')}`);
}
