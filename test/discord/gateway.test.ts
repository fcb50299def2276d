import { copyFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { Routes, type APIMessage } from 'discord-api-types/v10';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { RefusalError, type RestRequest } from '../../src/discord/gateway/contract';
import { tokenFor } from '../support/discord/community';
import { DiscordServer } from '../support/discord/server';
import { DIST, tempFolder } from '../support/sandbox';
import { watchBots } from './gateway-support';

async function connect() {
  const discord = await DiscordServer.start();
  const scout = discord.addBot('scout');
  const [watched] = watchBots(discord, [scout.token]);
  const self = await watched.bot.connected();
  const route = Routes.channelMessages(discord.channel.id);
  const post = (content: string): RestRequest => ({ method: 'POST', route, body: { content } });
  return { discord, scout, watched, bot: watched.bot, self, post };
}

describe('a connected bot', () => {
  it('knows itself, and hears what no cache holds, whatever the environment says', async () => {
    vi.stubEnv('DISCORD_TOKEN', 'another');
    vi.stubEnv('SHARDING_MANAGER', 'true');
    vi.stubEnv('SHARDS', 'not JSON');
    onTestFinished(() => void vi.unstubAllEnvs());
    const { discord, scout, watched, bot, self } = await connect();
    bot.onEvent(({ t }) => expect(t, 'A fault of a feature').not.toBe('MESSAGE_CREATE'));

    discord.owner.react(discord.owner.say(discord.owner.dmWith(scout), 'In private'), '🛑');

    await expect.poll(() => watched.events.at(-1)?.t).toBe('MESSAGE_REACTION_ADD');
    expect(watched.heard).toEqual(['In private']);
    expect(watched.warnings).toEqual([expect.stringContaining('A fault of a feature')]);
    expect(self).toEqual({
      ...{ userId: scout.id, username: 'scout', applicationId: scout.id },
      ...{ guildId: discord.guild.id, roleId: scout.role.id },
    });
    expect(bot.problems).toEqual([]);
  });

  it('pings nobody, waits out a rate limit, and tells a refusal from what may pass', async () => {
    const { discord, bot, post } = await connect();
    discord.fail(/^POST/, { with: 429, retryAfter: 0.05 });
    const files = [{ name: 'call.txt', text: 'größer' }];
    const sent = await bot.request<APIMessage>({ ...post(`${discord.owner.mention}!`), files });
    expect(sent.mentions).toEqual([]);

    const { url } = sent.attachments[0];
    expect(Buffer.from(await bot.download(url, 8)).toString()).toBe('größer');
    await expect(bot.download(url, 7)).rejects.toThrow('more than 7 bytes');
    const other = await DiscordServer.start();
    await expect(bot.download(`${other.apiUrl}/file`, 8)).rejects.toThrow('not on one of Discord');
    expect(other.requests()).toEqual([]);

    const gone = bot.request({ method: 'GET', route: Routes.channelMessage(sent.channel_id, '1') });
    await expect(gone).rejects.toBeInstanceOf(RefusalError);
    await expect(gone).rejects.toMatchObject({ status: 404, code: 10008 });
    discord.fail(/^POST/, { with: 502, times: 4 });
    await expect(bot.request(post('Later'))).rejects.not.toBeInstanceOf(RefusalError);
  });

  it('keeps its problems current as roles and the channel change', async () => {
    const { discord, scout, bot } = await connect();

    discord.withhold(scout, 'PinMessages');
    await expect.poll(() => bot.problems.join()).toMatch(/lacks Pin Messages.*role "scout"/);
    discord.overwrite(discord.channel, scout, { deny: ['ViewChannel'] });
    await expect.poll(() => bot.problems.join()).toContain('cannot see the channel');
    discord.overwrite(discord.channel, scout, { allow: ['PinMessages'] });
    await expect.poll(() => bot.problems).toEqual([]);
    expect(bot.connection.state).toBe('connected');
  });
});

describe('an outage', () => {
  it('shows at once, and ends with a resume or with a new login', async () => {
    const { discord, scout, watched } = await connect();

    discord.gateway.drop();
    discord.owner.say(discord.channel, 'Meanwhile');
    await expect.poll(() => watched.connects).toBe(2);
    expect(watched.heard).toEqual(['Meanwhile']);

    discord.beginOutage();
    await watched.shows('offline', 'cannot be reached');
    discord.endOutage();
    await expect.poll(() => watched.connects).toBe(3);
    expect(watched.states.slice(0, 4)).toEqual(['connected', 'offline', 'connected', 'offline']);
    expect(scout).toMatchObject({ logins: 2, resumes: 1 });
  });

  it('at the start is outlasted, and so is a worker that crashes', async () => {
    const discord = await DiscordServer.start();
    const { token } = discord.addBot('scout');
    const dist = tempFolder();
    const worker = path.join(dist, 'discord-worker.js');
    writeFileSync(worker, 'throw new Error(require("worker_threads").workerData.token)');
    discord.beginOutage();
    const [watched] = watchBots(discord, [token], { dist });

    await watched.shows('offline', /its worker stopped: \[token\]/);
    copyFileSync(path.join(DIST, 'discord-worker.js'), worker);
    await watched.shows('offline', /cannot be reached \((?!its worker)/);
    discord.endOutage();
    await watched.shows('connected');
  });

  it('is what a login without an answer comes to', async () => {
    const discord = await DiscordServer.start();
    const { token } = discord.addBot('scout');
    discord.hold(/^GET \/gateway/);
    const [watched] = watchBots(discord, [token]);

    await watched.shows('connected');
    expect(watched.states).toEqual(['offline', 'connected']);
  });

  it('does not bring back a bot that was closed during it', async () => {
    const { discord, scout, watched, bot, post } = await connect();
    discord.beginOutage({ resumable: true });
    await watched.shows('offline');
    const waiting = expect(bot.connected()).rejects.toThrow('is closed');

    await bot.close();
    discord.endOutage();
    await watchBots(discord, [scout.token])[0].bot.connected();

    await waiting;
    await expect(bot.request(post('Late'))).rejects.toThrow('is closed');
    expect(scout).toMatchObject({ logins: 2, resumes: 0 });
  });
});

describe('a bot that cannot work', () => {
  it('names the cure for a token that is missing, mangled, refused or shared', async () => {
    const discord = await DiscordServer.start();
    const scout = discord.addBot('scout');
    const [sole] = watchBots(discord, [undefined]);
    const tokens = ['', 'two\nlines', 'wrong', ` Bot ${scout.token}\n`, tokenFor(scout.id)];
    const [missing, mangled, refused, pasted, second] = watchBots(discord, tokens);

    await sole.shows('failed', /Connect Discord.*QUIPU_DISCORD_TOKEN/);
    await missing.shows('failed', /Connect Discord.*tokenEnv/);
    await mangled.shows('failed', 'Copy it again');
    await refused.shows('failed', 'Reset Token');
    await second.shows('failed', 'the token of the bot "bot4"');
    await pasted.shows('connected');
    expect(refused.bot.connection).toMatchObject({ fix: 'token' });
  });

  it('names the intent that is off', async () => {
    const discord = await DiscordServer.start();
    const [watched] = watchBots(discord, [discord.addBot('a', { hasMessageContent: false }).token]);

    await watched.shows('failed', 'Message Content Intent');
    expect(watched.bot.connection).toMatchObject({ fix: 'intent' });
    expect(watched.states).toEqual(['failed']);
  });

  it.each(['the gateway', 'a request'])('stops when %s shows a reset token', async (messenger) => {
    const { discord, scout, watched, bot, post } = await connect();
    if (messenger === 'the gateway') {
      discord.resetToken(scout);
    } else {
      scout.token = tokenFor(scout.id);
      await expect(bot.request(post('Kept'))).rejects.not.toBeInstanceOf(RefusalError);
    }

    await watched.shows('failed', 'Reset Token');
    await expect.poll(() => discord.gateway.connectionsOf(scout)).toBe(0);
  });

  it('leaves the last logins of the day unused', async () => {
    const discord = await DiscordServer.start();
    const scout = Object.assign(discord.addBot('scout'), { logins: 990 });

    await watchBots(discord, [scout.token])[0].shows('offline', '10 of its 1000 daily logins');
    expect(scout.logins).toBe(990);
  });

  it('says that it cannot see the channel, and connects once it is invited', async () => {
    const discord = await DiscordServer.start();
    const scout = discord.addBot('scout', { isInvited: false });
    const [watched] = watchBots(discord, [scout.token]);

    await watched.shows('offline', `cannot see the channel ${discord.channel.id}`);
    expect(watched.events).toEqual([]);
    discord.invite(scout);
    await watched.shows('connected');
    expect(scout.logins).toBe(1);
  });
});

it('gives a bot to one room at a time, and then to the one that waits', async () => {
  const { discord, scout, bot } = await connect();
  const [second] = watchBots(discord, [scout.token], { folder: '/projects/two' });

  await second.shows('elsewhere', 'The room of /projects/one has this bot');
  expect(scout.logins).toBe(1);
  await bot.close();
  await second.shows('connected');
});
