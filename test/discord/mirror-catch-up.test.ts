import { expect, it } from 'vitest';
import { marked, mirroredChat, spokenIn } from '../support/discord/mirrored';
import type { DiscordSite } from '../support/discord/site';
import { Chat, until } from '../support/room';

/** Waits until the cursor is at the end of the last turn. */
async function caughtUp(site: DiscordSite): Promise<void> {
  await until(async () => {
    const records = await site.records();
    const end = records.findLast(({ verb }) => verb === 'turn.replied');
    return records.some(
      (each) => each.verb === 'discord.mirrored' && each.patch.upTo.time >= end.time,
    );
  });
}

it('posts what an outage and a time without a bridge held back, once and in order', async () => {
  const { site, discord, chat, thread, workbench } = await mirroredChat();
  const words = Array.from({ length: 32 }, (_, n) => `Word${n}`);
  discord.beginOutage();
  await chat.ask(`say ${words[0]}`);
  discord.endOutage();
  await marked(await discord.message(thread, `> say ${words[0]}`), '🏁');
  await discord.message(site.dm, `───\n${words[0]}`);

  discord.beginOutage();
  await chat.ask(`say ${words[1]}`);
  await site.stop();
  discord.endOutage();
  site.room = await site.open();
  const unbridged = await Chat.watch(site.room, chat.scope);
  for (const word of words.slice(2)) {
    await unbridged.ask(`say ${word}`);
  }

  // The bridge closes in the middle, just as Discord has taken a post without saying so.
  const isMiddle = ({ body }) => String(body?.content).startsWith('Word20');
  const held = discord.hold(isMiddle, { after: true });
  await site.connect();
  await held.reached();
  await site.restart(() => held.lift());
  await caughtUp(site);
  expect(spokenIn(thread)).toEqual(words.flatMap((word) => [`> say ${word}`, word]));
  const echoes = thread.posts.filter(({ text }) => text.includes('\n> say'));
  expect(echoes.map(({ reactions }) => reactions)).toEqual(words.map(() => ['🏁']));
  expect(workbench.text).toContain('Word31');
  expect(site.dm.posts).toHaveLength(1);
});

it('renders the same from a reopened room, and asks nothing for idle threads', async () => {
  const { site, discord, chat, thread, workbench } = await mirroredChat();
  site.settings['quipu.permissions'] = { preset: 'bypass' };
  await chat.ask('say Looking.', 'plan A,B', 'run echo hi', 'read none.txt', 'markdown 20');
  await caughtUp(site);
  const live = thread.texts;

  const before = discord.requests().length;
  await site.restart();
  const other = await Chat.begin(site.room);
  await discord.message(await site.mirror(other), 'Workbench');
  const writes = discord
    .requests()
    .slice(before)
    .filter(({ line }) => !line.startsWith('GET'));
  expect(writes.filter(({ line }) => line.includes(thread.id))).toEqual([]);

  const bench = workbench.text;
  await site.room.run({ type: 'stopMirroring', scope: chat.scope });
  const second = await site.mirror(chat);
  const rebuilt = await discord.message(second, 'Workbench');
  const withoutLinks = (texts: string[]) =>
    texts.filter((text) => text !== bench).map((text) => text.replace(/\(https:.*?\)/, ''));
  expect(rebuilt.text).toBe(bench);
  expect(withoutLinks(second.texts)).toEqual(withoutLinks(live));
  expect(live.length).toBeGreaterThan(3);
});
