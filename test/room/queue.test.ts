import { describe, expect, it } from 'vitest';
import { Site, until, type Chat } from '../support/room';

async function busyChat(site: Site) {
  const chat = await site.chat();
  await chat.send('say busy', 'wait');
  await until(() => chat.story.includes('reply: busy'));
  return chat;
}

async function chatWithRequestFromBefore(site: Site) {
  const before = await site.chat();
  await before.send('write a.txt one');
  const request = await before.request();
  await before.room.close();
  return { chat: await site.chat(), request };
}

const queued = (chat: Chat) => chat.status.queue.map(({ text }) => text);
const firstBlocks = (site: Site) => site.prompts.map(({ blocks }) => blocks[0]);

describe('a message sent during a turn', () => {
  it('can be edited or dropped, and the agent gets what is left', async () => {
    const site = new Site();
    const chat = await busyChat(site);
    const { room, scope } = chat;
    const [first, second] = [await chat.send('say one'), await chat.send('say two')];
    await expect.poll(() => queued(chat)).toEqual(['say one', 'say two']);

    await room.run({ type: 'dropQueued', scope, turn: first });
    await room.run({ type: 'editQueued', scope, turn: second, text: 'say deux' });
    await expect.poll(() => queued(chat)).toEqual(['say deux']);
    await chat.stop();
    await chat.ending(second);

    expect(firstBlocks(site)).toEqual(['say busy\nwait', 'say deux']);
    expect(chat.rows.filter((row) => row.kind === 'message')).toMatchObject([
      { isDropped: false },
      { text: 'say one', isDropped: true },
      { text: 'say deux', isDropped: false },
    ]);
  });

  it('that a restart stranded can be sent again, with its attachments', async () => {
    const site = new Site();
    const before = await busyChat(site);
    const { scope } = before;
    const attachments = [{ kind: 'text' as const, name: 'trace.log', text: 'line 7' }];
    const { turn } = await before.room.run({ type: 'send', scope, text: 'say one', attachments });
    await before.room.close();
    const chat = await site.chat();
    expect(await chat.ending(turn)).toMatchObject({ isUnsent: true });

    const again = await chat.room.run({ type: 'sendAgain', scope, turn, place: 'panel' });
    await chat.ending(again.turn);

    expect(site.prompts[1].blocks).toEqual(['say one', expect.stringContaining('line 7')]);
  });

  it('cannot be made empty, nor changed once it is sent', async () => {
    const chat = await busyChat(new Site());
    const { room, scope } = chat;
    const turn = await chat.send('say one');

    await expect(room.run({ type: 'editQueued', scope, turn, text: ' ' })).rejects.toThrow('empty');
    await chat.stop();
    await chat.ending(turn);

    await expect(room.run({ type: 'dropQueued', scope, turn })).rejects.toThrow('no longer in');
  });
});

describe('an open request', () => {
  it('holds the queue, and its answer goes first', async () => {
    const site = new Site();
    const { chat, request } = await chatWithRequestFromBefore(site);

    const turn = await chat.send('say next');
    await expect.poll(() => chat.status).toMatchObject({ hasTurn: false, queue: [{ turn }] });
    await chat.settle(request, 'allow');
    await chat.ending(turn);

    expect(firstBlocks(site).slice(1)).toEqual([expect.stringContaining('approved'), 'say next']);
  });

  it('lets the queue go when it is denied', async () => {
    const { chat, request } = await chatWithRequestFromBefore(new Site());
    const turn = await chat.send('say next');

    await chat.settle(request, 'deny');

    expect((await chat.ending(turn)).outcome).toBe('replied');
  });

  it('does not hold a message from a terminal, which could not answer it', async () => {
    const { chat } = await chatWithRequestFromBefore(new Site());

    const turn = await chat.sendFromTerminal('say hi');

    expect((await chat.ending(turn)).outcome).toBe('replied');
  });
});
