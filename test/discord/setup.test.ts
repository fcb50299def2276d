import { symlinkSync } from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { ChannelType, PermissionFlagsBits as Bits } from 'discord-api-types/v10';
import { describe, expect, it } from 'vitest';
import { loginPause } from '../../src/discord/gateway/login-pause';
import { discordSettings } from '../../src/discord/settings';
import { BotAccount } from '../../src/discord/setup/account';
import { missingPermissions, NEEDED_PERMISSIONS } from '../../src/discord/setup/permissions';
import { BadTokenError } from '../../src/discord/setup/reader';
import { DiscordServer } from '../support/discord/server';
import { tempFolder } from '../support/sandbox';

async function open(plan = {}) {
  const discord = await DiscordServer.start();
  const bot = discord.addBot('scout', plan);
  const account = await BotAccount.open({ token: ` ${bot.token}\n`, apiUrl: `${discord.apiUrl}/` });
  return { discord, bot, account };
}

describe('a token', () => {
  it('leads to the bot, its invite, its servers and their text channels, with no login', async () => {
    const { discord, bot, account } = await open({ isInvited: false });
    const { guild, channel } = discord;
    expect(account).toMatchObject({ token: bot.token, bot: { id: bot.id, name: 'scout' } });
    expect(Object.fromEntries(new URL(account.inviteUrl).searchParams)).toEqual({
      client_id: bot.id,
      scope: 'bot applications.commands',
      permissions: '2252109051448384',
    });
    expect(await account.servers()).toEqual([]);

    discord.invite(bot);
    discord.addChannel('lounge', { type: ChannelType.GuildVoice });
    discord.fail(/guilds$/, { with: 429, retryAfter: 0.01 });

    expect(await account.servers()).toEqual([{ id: guild.id, name: 'Workshop' }]);
    expect(await account.textChannels(guild.id)).toEqual([{ id: channel.id, name: 'agents' }]);
    expect(await account.problems(channel.id, discord.owner.id)).toEqual([]);
    expect(bot.logins).toBe(0);
  });

  it('finds who may be the owner, and never a bot', async () => {
    const { discord, account } = await open();
    const { guild, owner, human, peer } = discord;
    const found = async (text: string) =>
      (await account.findPeople(guild.id, text)).map(({ username }) => username);
    expect(await account.ownerCandidates(guild.id)).toMatchObject([{ id: owner.id }]);
    guild.ownerId = human.id;
    expect(await account.ownerCandidates(guild.id)).toMatchObject([
      { username: 'olive', reason: 'Owns the application' },
      { username: 'hana', reason: 'Owns the server' },
    ]);

    for (const text of [human.id, human.mention, ' @ha']) {
      expect(await found(text)).toEqual(['hana']);
    }
    for (const text of ['', peer.id, 'peer', '123456789012345678']) {
      expect(await found(text)).toEqual([]);
    }
  });

  it('is blamed only for its own faults, and never quoted', async () => {
    const { discord, bot } = await open();
    const failure = (token: string) =>
      BotAccount.open({ token, apiUrl: discord.apiUrl }).catch((error) => error);
    for (const token of ['secret', 'secret\nmore', ' ']) {
      const error = await failure(token);
      expect(error).toBeInstanceOf(BadTokenError);
      expect(error.message).not.toContain('secret');
    }

    discord.fail(/./, { with: 502 });
    expect((await failure(bot.token)).message).toContain('cannot answer now (status 502)');
    discord.fail(/./, { with: 'reset' });
    expect((await failure(bot.token)).message).toContain(`cannot be reached at ${discord.apiUrl}`);
  });
});

describe('the check', () => {
  it('says what to fix, and where', async () => {
    const { discord, bot, account } = await open({ hasMessageContent: false });
    discord.withhold(bot, 'PinMessages', 'EmbedLinks');
    discord.overwrite(discord.channel, discord.guild, { deny: ['AddReactions'] });
    const absent = discord.addPerson('abe', { isMember: false });

    expect(await account.problems(discord.channel.id, absent.id)).toEqual([
      expect.stringMatching(/Turn on Message Content Intent on the application’s Bot page/),
      'The bot lacks Embed Links and Pin Messages. Turn that on for its role "scout" under Server Settings > Roles.',
      '#agents denies the bot Add Reactions. Allow it that under Edit Channel > Permissions.',
      expect.stringContaining('is not in that server'),
    ]);
  });

  it('tells a channel that is unknown, hidden or of another kind', async () => {
    const { discord, bot, account } = await open();
    const voice = discord.addChannel('lounge', { type: ChannelType.GuildVoice });
    discord.overwrite(discord.channel, bot, { deny: ['ViewChannel'] });

    expect((await account.problems('1')).join()).toContain('has no channel 1');
    expect((await account.problems(discord.channel.id)).join()).toContain('cannot see');
    expect((await account.problems(voice.id)).join()).toContain('not a server’s text channel');
  });

  const allows = (id: string) => ({ id, allow: String(Bits.PinMessages), deny: '0' });
  const denies = (id: string) => ({ id, allow: '0', deny: String(Bits.PinMessages) });
  it.each([
    ['a role over everyone', 0n, [allows('a'), denies('guild')], []],
    ['one role’s allow over another’s deny', 0n, [allows('a'), denies('b')], []],
    ['the member over a role', 0n, [denies('bot'), allows('a')], ['Pin Messages']],
    ['no role of others', 0n, [denies('other')], []],
    ['an administrator over all', Bits.Administrator, [denies('bot')], []],
  ])('puts %s', (_name, added, overwrites, denied) => {
    const roles = [{ id: 'a', permissions: String(NEEDED_PERMISSIONS | added) }];
    const standing = { guildId: 'guild', userId: 'bot', roleIds: ['a', 'b'], roles, overwrites };
    expect(missingPermissions(standing)).toEqual({ ungranted: [], denied });
  });
});

it('keeps logins five seconds apart, and never uses up those of a day', () => {
  const DAY = 86_400_000;
  const limit = { total: 1000, remaining: 1000, reset_after: DAY, max_concurrency: 1 };
  expect([Infinity, 1000].map((since) => loginPause(limit, since))).toEqual([0, 4000]);

  while (limit.reset_after > 0) {
    limit.reset_after -= loginPause(limit, 0);
    limit.remaining--;
  }
  expect(limit.remaining).toBeGreaterThan(10);
});

describe('the setting', () => {
  const valid = { ownerId: '1', channelId: '2', bots: [{ name: 'scout' }] };

  it('holds for every folder, or for those that it lists', () => {
    const rooms = { '/projects/one/': { channelId: '3' } };
    expect(discordSettings(valid, '/projects/two')).toEqual(valid);
    expect(discordSettings({ ...valid, rooms }, '/projects/one')?.channelId).toBe('3');
    expect(discordSettings({ ...valid, rooms }, '/projects/two')).toBeUndefined();
  });

  it('knows a folder by a link to it, and by ~', () => {
    const [folder, link] = [tempFolder(), path.join(tempFolder(), 'link')];
    symlinkSync(folder, link, 'junction');
    const setting = { ...valid, rooms: { [link]: {}, '~/work': {} } };
    expect(discordSettings(setting, folder)).toEqual(valid);
    expect(discordSettings(setting, path.join(os.homedir(), 'work'))).toEqual(valid);
  });

  it.each([
    [true, 'quipu.discord is wrong'],
    [[], 'quipu.discord is wrong'],
    [{ ...valid, ownerId: 1 }, 'ownerId is wrong: expected a Discord id in quotes'],
    [{ ...valid, bots: [{ name: 'a' }, { name: 'a ' }] }, 'a name of its own'],
    [{ ...valid, bots: [{ name: 'a', token: 'secret' }] }, 'A token does not go in the settings'],
    [{ ...valid, bots: [{ name: 'a', tokenEnv: 'MTIz.secret.x' }] }, 'name of an environment'],
    [{ ...valid, rooms: { one: {} } }, 'rooms.one is wrong: expected a folder’s full path'],
  ])('is refused as %j', (raw, complaint) => {
    expect(() => discordSettings(raw, '/projects/one')).toThrow(complaint);
    expect(() => discordSettings(raw, '/projects/one')).not.toThrow('secret');
  });
});
