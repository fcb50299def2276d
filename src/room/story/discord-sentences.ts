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
    case 'discord.mirrored':
      return 'has brought Discord up to date';
    case 'discord.posting':
      return 'sends a message to Discord';
    case 'discord.posted':
      return record.patch.isDeleted
        ? 'finds that a post was deleted in Discord'
        : `has a post in Discord, as ${record.patch.bot}`;
    case 'discord.identified':
      return 'notes which post a Discord message is';
    case 'discord.opened':
      return 'keeps a post in Discord up to date';
    case 'discord.closed':
      return 'leaves a post in Discord as it is';
    case 'discord.admitted':
      return `notes whom ${record.patch.bot} hears in Discord`;
    case 'discord.read':
      return `notes how far ${record.patch.bot} has read in Discord`;
    case 'discord.offered':
      return `offers the drafts of ${record.patch.path}:${record.patch.line} in Discord`;
    case 'discord.unlinked': {
      const { reason } = record.patch;
      return `stops mirroring a conversation to Discord${reason ? `: ${reason}` : ''}`;
    }
  }
}
