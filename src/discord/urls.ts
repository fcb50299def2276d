/** Where a thread, or one message in it, opens in Discord. */
export function discordUrl(guildId: string, channelId: string, messageId?: string): string {
  return ['https://discord.com/channels', guildId, channelId, messageId].filter(Boolean).join('/');
}
