import { DISCORD_PATCHES } from '../../ledger/discord-patches';
import type { Interaction } from '../../ledger/record';

type DiscordRecord = Interaction<keyof typeof DISCORD_PATCHES>;

export function isAboutDiscord(record: Interaction): record is DiscordRecord {
  return Object.hasOwn(DISCORD_PATCHES, record.verb);
}

export function sentenceAboutDiscord(record: DiscordRecord): string {
  switch (record.verb) {
    case 'discord.linked':
      return `mirrors a conversation to a Discord thread, as ${record.patch.bot}`;
    case 'discord.unlinked': {
      const { reason } = record.patch;
      return `stops mirroring a conversation to Discord${reason ? `: ${reason}` : ''}`;
    }
  }
}
