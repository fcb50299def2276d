import { GatewayDispatchEvents as Event } from 'discord-api-types/v10';
import { describe, expect, it } from 'vitest';
import type { Glyph } from '../../../src/discord/glyphs';
import { addressOf, Desk } from './desk';

async function start(names?: string[]) {
  const desk = await Desk.start(names);
  const message = desk.discord.owner.say(desk.thread, 'Go');
  const mark = (glyph?: Glyph, bot = desk.bots[0]) =>
    desk.outbox.mark(bot, addressOf(message), glyph);
  return { desk, discord: desk.discord, message, mark };
}

describe('a status reaction', () => {
  it('replaces the last in few requests, also after a restart, and leaves those of others', async () => {
    const { desk, discord, message, mark } = await start(['scout', 'scribe']);
    const [scout, scribe] = desk.accounts;
    discord.owner.react(message, '👀');
    await mark('warning', desk.bots[1]);

    expect(await desk.cost(() => mark('working'))).toEqual(['GET', 'PUT']);
    expect(await desk.cost(() => mark('working'))).toEqual([]);
    expect(await desk.cost(() => mark('stopped'))).toEqual(['DELETE', 'PUT']);
    await desk.restart();
    expect(await desk.cost(() => mark('stopped'))).toEqual(['GET']);
    await desk.restart();
    const burst = () => Promise.all([mark('working'), mark('warning'), mark('done')]);
    expect(await desk.cost(burst)).toEqual(['GET', 'DELETE', 'PUT']);

    const reactions = [scout, scribe, discord.owner].map((each) => message.reactionsOf(each));
    expect(reactions).toEqual([['🏁'], ['⚠️'], ['👀']]);
    await mark(undefined);
    expect(message.reactionsOf(scout)).toEqual([]);
  });

  it('never stacks, though a request that seemed to fail took effect', async () => {
    const { discord, message, mark } = await start();
    const seen: string[] = [];
    discord.world.events.on(({ type }) => {
      if (type === Event.MessageReactionAdd) {
        seen.push(message.reactions.join(' '));
      }
    });
    const lost = discord.fail(/^PUT .*👀/u, { with: 'close', after: true });
    const working = mark('working');
    await lost.reached();
    await Promise.all([working, mark('done')]);
    expect(seen).toEqual(['👀', '🏁']);
  });

  it('is given up quietly if its message is gone', async () => {
    const { desk, discord, message, mark } = await start();
    discord.owner.delete(message);
    await mark('done');
    expect([desk.warnings, desk.losses]).toEqual([[], []]);
  });
});
