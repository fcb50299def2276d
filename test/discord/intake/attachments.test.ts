import { expect, test } from 'vitest';
import { DiscordSite } from '../../support/discord/site';
import { until } from '../../support/room';
import { expectHeard, messagesIn } from './support';

const PNG = Buffer.from('89504e470d0a1a0a0000000d49484452', 'hex');

test('images and texts reach the agent, and what cannot is named', async () => {
  const site = await DiscordSite.start({ flags: ['--controls'] });
  const { discord, bot } = site;
  const { owner, channel } = discord;
  discord.fail(/gone\.txt/, { with: 404 });
  discord.fail(/broken\.txt/, { with: 502, times: Infinity });
  discord.fail(/main\.ts/, { with: 502 });
  const message = owner.say(channel, `${bot.mention} look`, {
    files: [
      { name: 'shot.jpg', data: PNG, contentType: 'image/jpeg' },
      { name: 'main.ts', data: 'const né = 1;', contentType: 'video/mp2t' },
      { name: 'huge.png', data: Buffer.alloc(4_000_000), contentType: 'image/png' },
      { name: 'long.log', data: 'x'.repeat(200_001), contentType: 'text/plain' },
      { name: 'paper.pdf', data: '%PDF', contentType: 'application/pdf' },
      { name: 'core', data: Buffer.from([0x7f, 0, 0xff]) },
      { name: 'gone.txt', data: 'gone', contentType: 'text/plain' },
      { name: 'broken.txt', data: 'broken', contentType: 'text/plain' },
    ],
  });
  const thread = await discord.thread(message);

  const { content, blocks } = await until(() => site.prompts[0]);
  expect(blocks.slice(0, 2)).toEqual(['look', expect.stringContaining('const né = 1;')]);
  expect(content[1]).toEqual({
    type: 'image',
    mimeType: 'image/png',
    data: PNG.toString('base64'),
  });
  expect((await discord.message(thread, 'is left out')).text.split('\n')).toEqual([
    expect.stringMatching(/^⚠️ `huge.png` is left out: .* 3.75 MB/),
    expect.stringMatching(/`long.log` .* 200,000 characters/),
    expect.stringMatching(/`paper.pdf` .* only text and PNG/),
    expect.stringMatching(/`core` .* only text and PNG/),
    expect.stringMatching(/`gone.txt` .* could not be downloaded/),
    expect.stringMatching(/`broken.txt` .* could not be downloaded/),
  ]);
  expect(discord.requests(/huge\.png|paper\.pdf/)).toEqual([]);

  const paste = { name: 'message.txt', data: 'a long paste', contentType: 'text/plain' };
  owner.say(thread, '', { files: [paste] });
  await expectHeard(await site.chatIn(thread), ['look', 'a long paste']);
  expect((await messagesIn(site))[1].patch.attachments).toBeUndefined();
});

test('an agent that takes no images still gets the text, also if it has yet to start', async () => {
  const site = await DiscordSite.start();
  const { owner, channel } = site.discord;
  const files = [{ name: 'shot.png', data: PNG, contentType: 'image/png' }];
  const message = owner.say(channel, `${site.bot.mention} see this`, { files });
  const thread = await site.discord.thread(message);
  const chat = await site.chatIn(thread);

  await site.discord.message(thread, '`shot.png` is left out: this agent does not accept images');
  await expect.poll(() => chat.story).toContain('reply: You said: see this');
});
