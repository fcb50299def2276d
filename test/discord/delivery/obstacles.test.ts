import { describe, expect, it } from 'vitest';
import { addressOf, Desk } from './desk';

describe('the Outbox', () => {
  it('falls back while DMs are closed, says so once, and notices when they open', async () => {
    const desk = await Desk.start();
    const { discord, thread } = desk;
    const dmOnly = { prefersDm: true, channelId: undefined, isOpen: true };
    expect(await desk.show('a', 'Private', { prefersDm: true })).toMatchObject({ isDm: true });

    discord.owner.closeDms();
    const fallen = { isDm: false, channelId: thread.id, whyNoDm: "the owner's DMs are closed" };
    expect(await desk.show('b', 'Asking', { prefersDm: true })).toMatchObject(fallen);
    expect(await desk.show('c', 'Step 1', dmOnly)).toBeUndefined();
    expect(await desk.cost(() => desk.show('c', 'Step 2', dmOnly))).toEqual([]);

    discord.owner.openDms();
    await desk.show('d', 'Private again', dmOnly);
    await desk.restart();
    expect(await desk.show('b', 'Allowed', { prefersDm: true })).toMatchObject(fallen);

    expect([desk.dm.texts, thread.texts]).toEqual([['Private', 'Private again'], ['Allowed']]);
    expect(desk.notes).toEqual([
      "DM unavailable: the owner's DMs are closed",
      'DMs reach the owner again',
    ]);
    expect([desk.warnings, desk.losses]).toEqual([[], []]);
  });

  it('falls back when the owner has left the server', async () => {
    const desk = await Desk.start();
    desk.discord.guild.members.delete(desk.discord.owner.id);
    const posted = await desk.show('a', 'Asking', { prefersDm: true });
    expect(posted.whyNoDm).toBe('the owner shares no server with the bot');
  });

  it('wakes an archived thread to edit, pin or react', async () => {
    const desk = await Desk.start();
    const { discord, thread } = desk;
    await desk.show('bench', 'One');
    const [message] = thread.posts;
    for (const deed of [
      () => desk.show('bench', 'Two'),
      () => desk.show('bench', 'Two', { isPinned: true }),
      () => desk.outbox.mark(desk.bots[0], addressOf(message), 'done'),
    ]) {
      discord.archive(thread);
      await deed();
    }
    expect(message).toMatchObject({ text: 'Two', isPinned: true, reactions: ['🏁'] });
    await desk.show('bench', 'Two');
    expect(message.isPinned).toBe(false);
  });

  it('reports a thread that is locked, deleted or forbidden, and goes on once it is back', async () => {
    const desk = await Desk.start();
    const { discord, thread } = desk;
    const [scout] = desk.accounts;
    const reasons = () => desk.losses.splice(0).map(({ channelId, reason }) => [channelId, reason]);
    const bothFail = async (reason: string) => {
      const results = [await desk.show('new', 'New'), await desk.show('old', 'Changed')];
      expect(results).toEqual([undefined, undefined]);
      expect(reasons()).toEqual(Array(2).fill([thread.id, reason]));
    };
    await desk.show('old', 'Old');

    discord.lock(thread);
    await bothFail('The thread is locked.');
    discord.unlock(thread);
    discord.overwrite(discord.channel, scout, { deny: ['ViewChannel'] });
    await bothFail('The bot cannot see the thread.');
    discord.overwrite(discord.channel, scout, { deny: ['SendMessagesInThreads'] });
    await desk.show('new', 'New');
    expect(reasons()).toEqual([[thread.id, 'The bot may not post in the thread.']]);

    discord.overwrite(discord.channel, scout, {});
    await desk.show('late', 'Late');
    expect(thread.texts).toEqual(['Old', 'Late']);
    discord.deleteChannel(thread);
    await bothFail('The thread was deleted.');
  });

  it('makes room for a pin by its own oldest, and by nobody else’s', async () => {
    const desk = await Desk.start();
    const { discord, thread } = desk;
    const pinOthers = (count: number) => {
      for (let index = 1; index <= count; index++) {
        discord.owner.say(thread, 'Keep').pinnedAt = new Date(Date.now() + index).toISOString();
      }
    };
    const ownPins = () => thread.pins.map(({ text }) => text).filter((text) => text !== 'Keep');
    await desk.show('a', 'Oldest', { isPinned: true });
    await desk.show('b', 'Older', { isPinned: true });
    thread.pins.forEach((pin, index) => (pin.pinnedAt = new Date(index).toISOString()));
    pinOthers(248);
    await desk.show('c', 'New', { isPinned: true });
    expect(ownPins()).toEqual(['Older', 'New']);

    await Promise.all([desk.show('b', 'Older'), desk.show('c', 'New')]);
    pinOthers(2);
    expect(await desk.show('d', 'Unpinned', { isPinned: true })).toBeDefined();
    expect([ownPins(), thread.pins.length]).toEqual([[], 250]);
    expect(desk.warnings).toEqual([expect.stringContaining('Maximum number of pins')]);
  });

  it('goes without a pin, a file, a reply or a reaction that it has no permission for', async () => {
    const desk = await Desk.start();
    const { discord, thread } = desk;
    const prompt = discord.owner.say(thread, 'Go');
    discord.withhold(
      desk.accounts[0],
      'PinMessages',
      'AttachFiles',
      'AddReactions',
      'ReadMessageHistory',
    );
    const files = [{ name: 'call.txt', text: 'npm test' }];

    await desk.show('bench', 'One', { isPinned: true });
    expect(await desk.cost(() => desk.show('bench', 'Two', { isPinned: true }))).toEqual(['PATCH']);
    await desk.show('card', { content: 'May I?', files });
    expect(await desk.cost(() => desk.show('card', { content: 'May I?', files }))).toEqual([]);
    await desk.show('reply', 'Done.', { replyTo: prompt.id });
    await desk.outbox.mark(desk.bots[0], addressOf(prompt), 'done');

    expect(thread.texts.slice(1)).toEqual([
      'Two',
      'May I?\n-# Discord did not take the attachment. Quipu has all of it.',
      'Done.',
    ]);
    expect(desk.warnings.join('\n')).toMatch(/to pin messages[^]*Attach Files[^]*to add reactions/);
    expect(desk.losses).toEqual([]);
  });

  it('sends what it can of a body that Discord refuses, and all that follows', async () => {
    const desk = await Desk.start();
    const { discord, thread } = desk;
    const blocked = { with: { status: 400, code: 200_000 }, times: Infinity };
    discord.fail(({ body }) => body?.['content'] === 'Blocked by a filter', blocked);

    const posted = await Promise.all([
      desk.show('long', `\`\`\`\n${'word '.repeat(500)}\n\`\`\``),
      desk.show('blocked', 'Blocked by a filter'),
      desk.show('next', 'Next'),
    ]);

    expect(posted.map((each) => each?.key)).toEqual(['long', undefined, 'next']);
    expect(thread.texts).toEqual([
      expect.stringMatching(/…\n```\n-# Discord did not take all/),
      'Next',
    ]);
    expect(discord.takeMalformed()).toHaveLength(1);
    expect(desk.warnings.at(-1)).toContain(`could not post in channel ${thread.id}`);
    expect(desk.losses).toEqual([]);
  });
});
