import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { Client, Events, Routes, type GatewayDispatchPayload, type TextChannel } from 'discord.js';
import { describe, expect, it, onTestFinished } from 'vitest';
import { OpenApi } from '../support/discord/openapi';
import { DiscordServer } from '../support/discord/server';
import { until } from '../support/room';
import { tempFolder } from '../support/sandbox';

const INTENTS = 46593;
const MINUTE = 60_000;

function clientOf(discord: DiscordServer): Client {
  const client = new Client({ intents: INTENTS, rest: { api: discord.apiUrl } });
  onTestFinished(() => client.destroy());
  return client;
}

async function logIn() {
  const discord = await DiscordServer.start();
  const bot = discord.addBot('scout');
  const client = clientOf(discord);
  const events: GatewayDispatchPayload[] = [];
  client.on(Events.Raw, (event) => events.push(event));
  await Promise.all([once(client, Events.ClientReady), client.login(bot.token)]);
  const send = (body: object, { id } = discord.channel) =>
    client.rest.post(Routes.channelMessages(id), { body }) as Promise<{ id: string }>;
  const heard = (content: string) =>
    until(() => events.find(({ d }) => d?.['content'] === content));
  return { discord, bot, client, rest: client.rest, send, heard };
}

const refusal = (code: number) => expect.objectContaining({ code });
const row = (...components: object[]) => ({ type: 1, components });
const button = (custom_id: string, more = {}) => ({
  type: 2,
  style: 1,
  label: 'Go',
  custom_id,
  ...more,
});

describe('the loopback Discord, to discord.js', () => {
  it('refuses what breaks a limit, and holds it against the test', async () => {
    const { discord, rest, send } = await logIn();
    const six = [...'abcdef'];
    const bodies = [
      { content: 'x'.repeat(2001) },
      { content: 'x', nonce: 'n'.repeat(26) },
      { content: 'x', alowed_mentions: {} },
      { content: 'x', flags: 64 },
      { embeds: [{ description: 'x'.repeat(4097) }] },
      { embeds: [{ description: 'x'.repeat(4000) }, { description: 'x'.repeat(2001) }] },
      { components: six.map((id) => row(button(id))) },
      { components: [row(...six.map((id) => button(id)))] },
      { components: [row(button('a')), row(button('a'))] },
      { components: [row(button('a'.repeat(101)))] },
      { components: [row(button('a', { label: 'x'.repeat(81) }))] },
      { components: [row(button('a', { emoji: { name: '🅰' } }))] },
    ];
    for (const body of bodies) {
      await expect(send(body)).rejects.toEqual(refusal(50035));
    }
    await expect(send({ content: ' ' })).rejects.toEqual(refusal(50006));
    const { id } = await send({ content: 'x'.repeat(2000) });
    const react = (emoji: string) =>
      rest.put(Routes.channelMessageOwnReaction(discord.channel.id, id, emoji));
    await expect(react('⏹')).rejects.toEqual(refusal(10014));
    await react('⏹️');

    expect(discord.channel.posts.map(({ reactions }) => reactions)).toEqual([['⏹️']]);
    expect(() => discord.expectWellFormed()).toThrow(/Too big[^]*Unknown Emoji/);
  });

  it('keeps the rules of threads, pins, permissions, DMs and pings', async () => {
    const { discord, bot, client, rest, send } = await logIn();
    const { owner, human, channel } = discord;
    const asked = owner.say(channel, 'hello');
    const start = () => rest.post(Routes.threads(channel.id, asked.id), { body: { name: 'T' } });
    await start();
    await expect(start()).rejects.toEqual(refusal(160004));
    const thread = await discord.thread(asked);

    const content = `${owner.mention} ${human.mention}`;
    const { id } = await send({ content, allowed_mentions: { users: [owner.id] } }, thread);
    const edit = () => rest.patch(Routes.channelMessage(thread.id, id), { body: { content } });
    expect(thread.posts[0].pinged).toEqual([owner.id]);
    await edit();
    expect(thread.posts[0].pinged).toEqual([owner.id, human.id]);

    const pin = () => rest.put(Routes.channelMessagesPin(thread.id, id));
    discord.withhold(bot, 'PinMessages');
    await expect(pin()).rejects.toEqual(refusal(50013));
    discord.withhold(bot);
    await pin();
    expect(thread.messages.map(({ type }) => type)).toEqual([21, 0, 6]);

    discord.archive(thread);
    await expect(edit()).rejects.toEqual(refusal(50083));
    await send({ content: 'wakes it' }, thread);
    await edit();
    discord.lock(thread);
    await expect(send({ content: 'x' }, thread)).rejects.toEqual(refusal(160005));
    discord.overwrite(channel, discord.guild, { deny: ['ViewChannel'] });
    await expect(send({ content: 'x' })).rejects.toEqual(refusal(50001));

    await client.users.send(owner.id, { files: [{ name: 'a.txt', attachment: Buffer.from('A') }] });
    expect(owner.dmWith(bot).posts[0].files).toMatchObject([{ name: 'a.txt', text: 'A' }]);
    owner.closeDms();
    await expect(client.users.send(owner.id, 'x')).rejects.toEqual(refusal(50007));
  });

  it('pages history, and serves attachments', async () => {
    const { discord, client } = await logIn();
    const { owner, channel } = discord;
    const files = [{ name: 'a b.txt', data: 'notes' }];
    const [first] = [...'abcd'].map((text) => owner.say(channel, text, { files }));
    const { messages } = (await client.channels.fetch(channel.id)) as TextChannel;

    const page = await messages.fetch({ after: first.id, limit: 2 });

    expect(page.map(({ content }) => content)).toEqual(['c', 'b']);
    expect(await (await fetch(page.first().attachments.first().url)).text()).toBe('notes');
  });

  it('takes one acknowledgement of an interaction, in time', async () => {
    const { discord, client, rest, send } = await logIn();
    const { owner, channel } = discord;
    await send({ content: 'card', components: [row(button('go'))] });
    const [card] = channel.posts;
    const next = async () => (await once(client, Events.InteractionCreate))[0];

    const click = owner.click(card, 'Go');
    const input = { type: 4, custom_id: 'text', style: 2 };
    const components = [{ type: 18, label: 'Text', component: input }];
    await (await next()).showModal({ custom_id: 'modal', title: 'Write', components });
    const arriving = next();
    const submission = await owner.submit(click, 'mine');
    const submitted = await arriving;
    await submitted.deferReply({ flags: 64 });
    await submitted.editReply(submitted.fields.getTextInputValue('text'));
    expect(await submission.privateReply()).toBe('mine');
    expect(channel.texts).toEqual(['card']);

    const acknowledge = ({ id, token }) =>
      rest.post(Routes.interactionCallback(id, token), { body: { type: 6 }, auth: false });
    await expect(acknowledge(click)).rejects.toEqual(refusal(40060));
    const late = owner.click(card, 'Go');
    discord.advance(16 * MINUTE);
    await expect(acknowledge(late)).rejects.toEqual(refusal(10062));
    await expect(submitted.editReply('later')).rejects.toEqual(refusal(50027));
  });

  it('doubles a send that is retried, unless its nonce is enforced and fresh', async () => {
    const { discord, send } = await logIn();
    const single = { content: 'once', nonce: 'n', enforce_nonce: true };

    discord.fail(/^POST/, { with: 502, after: true });
    await send({ content: 'twice' });
    discord.fail(/^POST/, { with: 429 });
    discord.fail(/^POST/, { with: 'reset', after: true });
    await send(single);
    expect(discord.channel.texts).toEqual(['twice', 'twice', 'once']);

    discord.expireNonces();
    await send(single);
    expect(discord.channel.posts).toHaveLength(4);
  });

  it('replays events to a session that resumes, and none to a new one', async () => {
    const { discord, bot, client, heard } = await logIn();
    const said: string[] = [];
    client.on(Events.MessageCreate, ({ content }) => said.push(content));

    discord.gateway.drop();
    discord.owner.say(discord.channel, 'replayed');
    await heard('replayed');
    discord.gateway.drop({ resumable: false });
    discord.owner.say(discord.channel, 'lost');
    await until(() => bot.logins === 2);
    discord.owner.say(discord.channel, 'live');

    await expect.poll(() => said).toEqual(['replayed', 'live']);
    expect(bot.resumes).toBe(1);
  });

  it('turns away a wrong token, and an intent that is switched off', async () => {
    const discord = await DiscordServer.start();
    const { token } = discord.addBot('scout', { hasMessageContent: false });

    await expect(clientOf(discord).login('wrong')).rejects.toThrow('invalid token');
    await expect(clientOf(discord).login(token)).rejects.toThrow('disallowed intents');
  });

  it('answers one request too many with a 429, which the client waits out', async () => {
    const { discord, bot, send } = await logIn();
    const url = `${discord.apiUrl}/v10${Routes.channel(discord.channel.id)}`;
    const get = () => fetch(url, { headers: { Authorization: `Bot ${bot.token}` } });
    discord.fail(/^POST/, { with: 429 });
    await send({ content: 'late' });
    expect(discord.requests(/^POST/).map(({ status }) => status)).toEqual([429, 200]);

    discord.limitRate({ requests: 1, ms: 60 * MINUTE });

    expect((await get()).headers.get('X-RateLimit-Remaining')).toBe('0');
    expect((await get()).status).toBe(429);
  });
});

describe('the check against OpenAPI', () => {
  it('finds a wrong body and an unknown parameter', () => {
    const file = path.join(tempFolder(), 'openapi.json');
    const content = { 'application/json': { schema: { $ref: '#/components/schemas/Named' } } };
    const paths = { '/channels/{channel_id}': { patch: { requestBody: { content } } } };
    const components = { schemas: { Named: { required: ['name'] } } };
    writeFileSync(file, JSON.stringify({ paths, components }));
    const openApi = new OpenApi(file);
    const request = { method: 'PATCH', path: '/channels/1', line: '', files: [] };
    const checking =
      (body: object, query = {}) =>
      () =>
        openApi.check({ ...request, body, query });

    expect(checking({ name: 'a' })).not.toThrow();
    expect(checking({ nmae: 'a' })).toThrow("must have required property 'name'");
    expect(checking({ name: 'a' }, { limt: '1' })).toThrow('knows no parameter limt');
  });

  it('does not go on without a file that was named', () => {
    expect(() => new OpenApi('missing.json')).toThrow('missing.json, which does not exist');
  });
});
