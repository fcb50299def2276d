import { writeFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { endsReply } from '../../src/discord/mirror/read-reply';
import { marked, mirroredChat, spokenIn } from '../support/discord/mirrored';
import type { Message } from '../support/discord/model';
import { DiscordSite } from '../support/discord/site';
import { agentNotes, invalidate } from '../support/knowledge';
import { Chat, until } from '../support/room';
import { Member } from '../support/team';
import { arm, feed } from '../support/watches';
import { delivered, expectClosed, openCard } from './cards/support';

it('shows a turn in the thread, the Workbench, the DM and the terminal', async () => {
  const { site, discord, chat, thread, workbench } = await mirroredChat();
  const notes: string[] = [];
  site.room.watchNews((news) => news.type === 'discord' && notes.push(news.note.text));
  writeFileSync(site.file('a.txt'), 'private');
  const steps = ['say Looking.', 'plan Read,Fix', 'read a.txt', 'read b.txt', 'run sudo ls'];
  await chat.send(...steps, 'run touch c', 'say Found @everyone.');
  const request = await chat.request();

  const echo = await discord.message(thread, '> say Looking.');
  await marked(echo, '👀');
  await discord.message(thread, '◆ waiting on `Bash(touch c)`');
  expect(workbench.text.split('\n').slice(2)).toEqual([
    '◐ Read',
    '○ Fix',
    '→ Read `a.txt` ✓',
    '→ Read `b.txt` ✗',
    '→ Bash `sudo ls` ⛔',
    '→ Bash `touch c` ✋',
  ]);
  const transcript = await discord.message(site.dm, '• Bash `touch c`\n  ↳ … pending');

  await chat.settle(request, 'allow');
  await marked(echo, '🏁');
  const reply = await discord.message(thread, 'traced from');
  const owner = discord.owner.mention;
  const url = `https://discord.com/channels/${discord.guild.id}/${thread.id}/${echo.id}`;
  expect(reply.text).toMatch(/^Looking\.\n\nFound \S+everyone\.\n/);
  expect(
    reply.text
      .replace(/<t:\d+:t>/, 'TIME')
      .split('\n')
      .at(-1),
  ).toBe(`-# — traced from ${owner}'s [message](${url}) at TIME · 4 tools · approved by ${owner}`);
  expect(reply.versions).toHaveLength(1);
  await expect.poll(() => workbench.text).toMatch(/◆ idle · last seen <t:\d+:R> ✓/);
  await expect.poll(() => transcript.text).toMatch(/`touch c`\n───\nLooking\.\n\nFound/);
  expect(thread.pins).toEqual([workbench]);
  expect([echo, reply, workbench, transcript].flatMap(({ pinged }) => pinged)).toEqual([]);
  expect(discord.messages.map(({ text }) => text).join()).not.toContain('private');

  await expect
    .poll(() => notes.filter((note) => !note.startsWith('✋')))
    .toEqual([
      expect.stringMatching(/^▸ owner.*: "say Looking\. plan/),
      '→ Read a.txt',
      '→ Read b.txt',
      '⛔ Bash sudo ls',
      '→ Bash touch c',
      '◆ Looking. Found @everyone.',
      expect.stringMatching(/^── turn done · 4 tools · \d+\.\ds$/),
    ]);
  expect(site.warnings).toEqual([]);
});

it('marks one message through a failure, retries, a stop and a resumed approval', async () => {
  const { site, discord, chat, thread } = await mirroredChat();
  const { room } = site;
  const { scope } = chat;
  const replies = () => thread.texts.filter((text) => text.includes('traced from'));

  await chat.ask('fail Out of credit');
  const failed = await discord.message(thread, '> fail Out of credit');
  await marked(failed, '⚠️');
  await discord.message(thread, /⚠️ The turn failed\..*Out of credit/);
  await until(() => chat.status.activity === 'idle');
  await room.run({ type: 'retry', scope });
  await until(() => replies().length === 2);
  expect(replies()[1]).toContain(failed.id);
  await marked(failed, '⚠️');

  const turn = await chat.send('until go', 'say Went.');
  const echo = await discord.message(thread, '> until go');
  await marked(echo, '👀');
  await chat.stop();
  await marked(echo, '⏹️');
  await discord.message(thread, '⏹️ Stopped.');

  const again = await room.run({ type: 'sendAgain', scope, turn, place: 'panel' });
  await marked(echo, '👀');
  expect((await discord.message(thread, '🔁 Sending the message again')).replyTo).toBe(echo.id);
  await chat.stop();
  await marked(echo, '⏹️');

  const rewind = { type: 'rewind', scope, what: 'conversation' } as const;
  const resent = await room.run({
    ...rewind,
    point: { before: again.turn },
    resend: { place: 'panel' },
  });
  await marked(echo, '👀');
  writeFileSync(site.file('go'), '');
  await marked(echo, '🏁');
  await discord.message(thread, '⏪ Rewound the conversation to try the turn again.');
  expect(thread.texts.filter((text) => text.includes('> until go'))).toHaveLength(1);

  const resend = { place: 'panel', text: 'run touch d' } as const;
  await room.run({ ...rewind, point: { before: resent.turn }, resend });
  const request = await chat.request();
  const edited = await discord.message(thread, 'as edited\n> run touch d');
  await marked(edited, '👀');
  await site.restart();
  await marked(edited, '⚠️');
  await discord.message(thread, 'The turn was interrupted');
  await (await Chat.watch(site.room, scope)).settle(request, 'allow');
  await marked(edited, '🏁');
  expect(replies().at(-1)).toMatch(new RegExp(`${edited.id}.* approved by`));
  expect(echo.reactions).toEqual(['🏁']);
});

it('never has two marks on a message, through cards, retries and a restart', async () => {
  const site = await DiscordSite.start();
  const { discord } = site;
  const { owner } = discord;
  const { message, thread } = await site.mention('run touch one');
  const marks = () => message.reactionsOf(site.bot);
  async function asked(): Promise<Message> {
    await expect.poll(marks).toEqual(['👀']);
    return openCard(site.dm, 'touch one');
  }

  const withdrawn = await asked();
  owner.react(message, '🛑');
  await expectClosed(withdrawn, 'Withdrawn');
  await expect.poll(marks).toEqual(['⏹️']);

  owner.react(message, '🔁');
  const refused = await asked();
  owner.click(refused, 'Deny');
  await expectClosed(refused, 'Denied');
  await expect.poll(marks).toEqual(['🏁']);
  const denied = await discord.message(thread, 'denied by');

  await delivered(site);
  await site.restart();
  owner.react(denied, '🔁');
  owner.click(await asked(), 'Allow');
  await discord.message(thread, 'approved by');
  await expect.poll(marks).toEqual(['🏁']);

  const changes = discord.requests(new RegExp(`^(PUT|DELETE) .*/${message.id}/reactions/`));
  expect(changes.map(({ method }) => method).join(' ')).toMatch(/^PUT( DELETE PUT){5,}$/);
  expect(thread.texts.filter((text) => text.includes('traced from'))).toHaveLength(3);
  expect(site.warnings).toEqual([]);
});

it('posts queued messages as the agent gets them, and leaves out those from the thread', async () => {
  const { site, discord, chat, thread, workbench } = await mirroredChat();
  const { room } = site;
  const { scope } = chat;
  discord.owner.closeDms();
  // A stranger's, so that only this test hands them to the room.
  async function sendFromThread(text: string) {
    const message = discord.stranger.say(thread, text);
    const source = { channelId: thread.id, messageId: message.id, userId: discord.owner.id };
    const { turn } = await room.run({ type: 'send', scope, text, place: 'discord', source });
    return { message, turn };
  }

  await chat.send('until go');
  await discord.message(thread, '> until go');
  const [edited, dropped] = [await chat.send('say Draft'), await chat.send('say Dropped')];
  const [kept, withdrawn] = [await sendFromThread('say Kept'), await sendFromThread('say No')];
  await expect.poll(() => workbench.text).toContain('4 messages queued');
  await room.run({ type: 'editQueued', scope, turn: edited, text: 'say Final' });
  await room.run({ type: 'dropQueued', scope, turn: dropped });
  await room.run({ type: 'dropQueued', scope, turn: withdrawn.turn });
  await marked(withdrawn.message, '⏹️');
  writeFileSync(site.file('go'), '');

  await marked(kept.message, '🏁');
  expect(spokenIn(thread)).toEqual([
    '> until go',
    'say Kept',
    'say No',
    '⚠️ The agent produced nothing.',
    '> say Final',
    'Final',
    'Kept',
  ]);

  await chat.send('wait');
  await chat.send('say Never');
  await discord.message(thread, '> wait');
  await room.run({ type: 'closeAgent', scope, place: 'panel' });
  await marked(await discord.message(thread, '> say Never'), '⚠️');
  await discord.message(thread, '⚠️ Not sent.');
  expect(site.dm.posts).toEqual([]);
  expect(site.warnings).toEqual([]);
});

it('tells of commands, watches, mail, checkpoints and stale notes', async () => {
  const { site, discord, chat, thread, workbench } = await mirroredChat({ flags: ['--tools'] });
  const { room } = site;
  const { scope } = chat;
  await room.run({ type: 'runShell', scope, command: 'exit 3' });
  await discord.message(thread, 'exit 3\n```\n-# ✗ exit code 3');

  await chat.ask('image', 'end max_tokens');
  await discord.message(thread, /sent an image.*\n⚠️ Cut short\. .*length limit/);

  const note = await agentNotes(chat, 'The limit is eight');
  await invalidate(room, note);
  await chat.ask('say Eight');
  await discord.message(
    thread,
    /^Eight\n⚠️ This reply rests on .*limit is eight.* invalidated at <t:/,
  );
  await room.run({ type: 'checkpoint', scope, name: 'Good' });
  await discord.message(thread, '🧷 Set the checkpoint "Good".');

  const watch = await arm(site, chat);
  await discord.message(thread, '⏳ The watch "log" is armed');
  await expect.poll(() => workbench.text).toContain('⏳ log');
  feed(site, 'disk full');
  const fire = await discord.message(thread, '⏳ Watch "log" fired\n> disk full');
  await marked(fire, '🏁');
  await room.run({ type: 'cancelWatch', scope, watch });
  await discord.message(thread, '⏳ The watch "log" has ended: it was cancelled.');
  await expect.poll(() => workbench.text).not.toContain('⏳');

  const [{ id }] = chat.view.agents;
  const bob = await (await Member.add(room, 'Bob')).start();
  await bob.ask(`tell ${id} until go`);
  const mail = await discord.message(thread, '-# Bob wrote\n> until go');
  await marked(mail, '👀');
  await chat.stop();
  await marked(mail, '⏹️');
  const before = (await until(() => chat.endings.find(({ outcome }) => outcome === 'stopped')))
    .turn;
  await room.run({
    type: 'rewind',
    scope,
    point: { before },
    what: 'conversation',
    resend: { place: 'panel' },
  });
  await marked(mail, '👀');
  expect(thread.texts.filter((text) => text.includes('Bob wrote'))).toHaveLength(1);
});

it('says why an agent cannot start', async () => {
  const { discord, chat, thread } = await mirroredChat({ flags: ['--signed-out'] });
  const { detail } = await chat.ask('say Hello');
  await marked(await discord.message(thread, '> say Hello'), '⚠️');
  expect(detail).toMatch(/sign/i);
  expect(spokenIn(thread).at(-1).replaceAll('\\', '')).toBe(`⚠️ The turn failed. ${detail}`);
});

it('marks the message that opened a thread, and tells which post ends a long reply', async () => {
  const site = await DiscordSite.start();
  const { message, thread, chat } = await site.mention('markdown 20');
  await marked(message, '🏁');
  const last = await site.discord.message(thread, 'traced from');
  expect(last.text).toContain(`/${site.discord.channel.id}/${message.id})`);
  expect(spokenIn(thread)[0]).toContain('Section 1');

  const { turn } = await until(() => chat.endings[0]);
  const posts = (await site.records()).flatMap(({ verb, patch }) =>
    verb === 'discord.posted' && patch.about.kind === 'reply' ? [patch] : [],
  );
  expect(posts.length).toBeGreaterThan(1);
  expect(posts.map(({ post, about }) => [post, endsReply({ subject: about })])).toEqual(
    posts.map(({ messageId }, index) => [`reply:${turn}/${index + 1}`, messageId === last.id]),
  );
});
