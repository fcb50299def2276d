import type { DraftAttachment } from '../../ledger/attachment';
import type { CommandOf } from '../../room/commands';
import type { Bot } from '../gateway/contract';
import type { BridgeParts } from '../parts';
import { masked } from '../text/mask';
import { contextFor } from './context';
import { readable, unaddressed } from './mentions';
import { addresseesOf, nameOf, speakerOf, type Said, type Speech } from './speech';
import { unheardBy } from './thread';

/** Discord turns a paste that is too long for a message into this file. */
const LONG_PASTE = 'message.txt';

/** The command that gives a message to one bot's conversation. */
export async function promptOf(
  parts: BridgeParts,
  { bot, speech, earlier }: Said & { bot: Bot },
  scope: string,
  files: DraftAttachment[],
): Promise<CommandOf<'send'>> {
  const { name } = bot.settings;
  const { message } = speech;
  const userId = message.author.id;
  const words = wordsFor(parts, speech, name);
  const paste = files
    .filter((file) => file.kind === 'text')
    .find((file) => words === '' && file.name === LONG_PASTE);
  // A bare mention calls the bot to what was said before it.
  const call = message.attachments.length === 0 ? spelledOut(parts, speech) : '';
  const unheard = await unheardBy(parts, { scope, bot: name }, earlier);
  return {
    type: 'send',
    scope,
    text: paste?.text ?? (words || call),
    attachments: files.filter((file) => file !== paste),
    place: 'discord',
    source: { channelId: message.channel_id, messageId: message.id, userId },
    speaker: speakerOf(speech),
    context: contextFor({
      name,
      others: othersFor(parts, name, [...earlier, speech]),
      // Masked, since a secret that has been erased from the ledger may still be in the thread.
      unheard: unheard.map((each) => {
        return { from: each.name, role: each.role, text: masked(spelledOut(parts, each)) };
      }),
    }),
  };
}

/** What the message says to that bot. */
export function wordsFor(parts: BridgeParts, speech: Speech, bot: string): string {
  return spelledOut(parts, { ...speech, text: unaddressed(speech.text, addresseesOf(parts), bot) });
}

function spelledOut(parts: BridgeParts, { text, message }: Speech): string {
  // A bot's mentions ping nobody, so Discord does not list them.
  const people = new Map([[parts.settings.ownerId, 'owner']]);
  message.mentions.forEach((user) => people.set(user.id, nameOf(user)));
  return readable(text, addresseesOf(parts), people);
}

/** A peer goes by its id, since its name in another room's setting is not known here. */
function othersFor(parts: BridgeParts, reader: string, speeches: Speech[]): string[] {
  const own = addresseesOf(parts).filter(({ name }) => name !== reader);
  const users = speeches.flatMap(({ message }) => [message.author, ...message.mentions]);
  const peers = (parts.settings.peers ?? []).map((id) => {
    const user = users.find((each) => each.id === id);
    return user ? `<@${id}> (${JSON.stringify(nameOf(user))})` : `<@${id}>`;
  });
  return [...own.map(({ name }) => `@${name}`), ...peers];
}
