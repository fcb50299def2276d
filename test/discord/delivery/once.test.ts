import { describe, expect, it } from 'vitest';
import { Identity } from '../../../src/ledger/identity';
import { Ledger } from '../../../src/ledger/ledger';
import type { FaultPlan } from '../../support/discord/faults';
import { tempFolder } from '../../support/sandbox';
import { addressOf, Desk, SEND } from './desk';

describe('a new post', () => {
  it('arrives once and in order, whatever fails on the way', async () => {
    const desk = await Desk.start();
    const { discord, thread } = desk;
    const faults: FaultPlan[] = [
      { with: 502, times: 5 },
      { with: 502, after: true, times: 5 },
      { with: 'reset', after: true },
      { with: 'close', after: true },
      { with: 'close' },
      { with: 429, times: 2 },
    ];
    const texts = faults.map((_, index) => `Post ${index}`);
    const struck = faults.map((plan, index) =>
      discord.fail(({ body }) => body?.['content'] === texts[index], plan),
    );

    const posted = await Promise.all(texts.map((text) => desk.show(text, text)));

    expect(struck.filter(({ hits }) => hits === 0)).toEqual([]);
    expect(thread.posts.map(({ versions }) => versions.join())).toEqual(texts);
    expect(posted).toMatchObject(thread.posts.map(addressOf));
  });

  it('is looked for when it was sent but not recorded, and its nonce has expired', async () => {
    const desk = await Desk.start();
    const { discord, thread } = desk;
    await desk.show('earlier', 'Done.');
    const lost = discord.hold(SEND, { after: true });
    const cutOff = expect(desk.show('later', 'Done.')).rejects.toThrow('closed');
    await lost.reached();
    await desk.restart(() => {
      lost.lift();
      discord.expireNonces();
      Array.from({ length: 150 }, () => discord.human.say(thread, 'Done.'));
    });
    await cutOff;

    expect(await desk.cost(() => desk.show('later', 'Done.'))).toEqual(['GET', 'GET']);
    expect(await desk.outbox.find('later')).toMatchObject(addressOf(thread.posts[1]));
  });

  it('is listed as unanswered while it is open, until Discord has taken or refused it', async () => {
    const desk = await Desk.start(['scout', 'scribe']);
    const { discord, thread } = desk;
    const card = { subject: { kind: 'approval', id: 'call:c' }, isOpen: true } as const;
    const unanswered = (bot = desk.bots[0]) => desk.outbox.unanswered(bot, 'approval');
    discord.owner.closeDms();
    await desk.show('refused', 'May I?', { ...card, channelId: undefined, prefersDm: true });
    const lost = discord.hold(SEND, { after: true });
    const cutOff = expect(desk.show('cut off', 'May I?', card)).rejects.toThrow('closed');
    await lost.reached();
    await desk.restart(() => lost.lift());
    await cutOff;

    const place = { key: 'cut off', channelId: thread.id, subject: card.subject, causes: [] };
    expect([await unanswered(), await unanswered(desk.bots[1])]).toEqual([[place], []]);
    await desk.show('cut off', 'Denied', place);
    expect([await unanswered(), thread.texts]).toEqual([[], ['Denied']]);
  });

  it('is not taken for an earlier one that says the same', async () => {
    const desk = await Desk.start();
    await desk.show('earlier', 'Done.');
    desk.discord.fail(SEND, { with: 'close' });
    await desk.show('later', 'Done.');
    expect(desk.thread.texts).toEqual(['Done.', 'Done.']);
  });

  it('is brought up to date if it had landed with an older body, also by its nonce alone', async () => {
    const desk = await Desk.start();
    const { discord, thread } = desk;
    for (const key of ['by history', 'by nonce']) {
      const lost = discord.hold(SEND, { after: true });
      const cutOff = expect(desk.show(key, `Asking ${key}`)).rejects.toThrow('closed');
      await lost.reached();
      await desk.restart(() => lost.lift());
      await cutOff;
      await desk.show(key, `Settled ${key}`);
      discord.withhold(desk.accounts[0], 'ReadMessageHistory');
    }
    expect(thread.texts).toEqual(['Settled by history', 'Settled by nonce']);
  });

  it('waits out an outage, and only its latest body goes out', async () => {
    const desk = await Desk.start();
    const { discord, thread, outbox } = desk;
    let announced = 0;
    outbox.onDidChange(() => (announced = outbox.waiting));
    discord.beginOutage();
    await expect.poll(() => desk.bots[0].connection.state).not.toBe('connected');
    const shows = [desk.show('a', 'Old'), desk.show('b', 'Second'), desk.show('a', 'First')];
    await expect.poll(() => announced).toBe(2);

    discord.endOutage();
    await Promise.all(shows);

    expect(thread.posts.map(({ versions }) => versions)).toEqual([['First'], ['Second']]);
    await expect.poll(() => announced).toBe(0);
  });

  it('is held up by no other channel and no other bot', async () => {
    const desk = await Desk.start(['scout', 'scribe']);
    const { discord, thread } = desk;
    const other = discord.owner.startThread(discord.channel, 'other');
    const stuck = discord.fail(({ body }) => body?.['content'] === 'Stuck', {
      with: 503,
      times: Infinity,
    });
    const waiting = [desk.show('a', 'Stuck'), desk.show('b', 'Behind')];
    await stuck.reached();

    await desk.show('c', 'Elsewhere', { channelId: other.id });
    await desk.show('d', 'By another', { bot: desk.bots[1] });
    stuck.lift();
    await Promise.all(waiting);

    expect([other.texts, thread.texts]).toEqual([['Elsewhere'], ['By another', 'Stuck', 'Behind']]);
  });

  it('is found by its message, even before Discord has answered, but not by another home', async () => {
    const desk = await Desk.start();
    const { discord, thread } = desk;
    const subject = { kind: 'approval', scope: 's', turn: 'turn:t', id: 'call:c' } as const;
    const slow = discord.hold(SEND, { after: true });
    const shown = desk.show('card', 'May I?', { subject });
    await slow.reached();
    const address = addressOf(thread.posts[0]);
    const early = desk.outbox.postOf(address);
    await desk.outbox.find('anything');
    slow.lift();
    const expected = { key: 'card', bot: 'scout', subject, isDm: false, ...address };
    expect([await shown, await early]).toEqual([expected, expected]);

    await desk.restart();
    expect(await desk.outbox.postOf(address)).toEqual(expected);
    expect(await desk.outbox.postOf(addressOf(discord.owner.say(thread, 'Hi')))).toBeUndefined();
    const records = await desk.ledger.store.query({ limit: 100 });
    expect(JSON.stringify(records)).not.toContain('May I');

    const stranger = new Ledger(desk.ledger.store, await Identity.load(tempFolder()));
    await desk.restart(() => (desk.ledger = stranger));
    expect(await desk.outbox.postOf(address)).toBeUndefined();
    await desk.show('card', 'May I too?');
    expect(thread.texts).toEqual(['May I?', 'Hi', 'May I too?']);
  });
});
