import { expect, test } from 'vitest';
import type { News } from '../../../src/room/views';
import { agentNotes, notesUnaware, ownerNotes, standings } from '../../support/knowledge';
import { Member } from '../../support/team';
import { cardsIn, delivered, expectClosed, mirrored, openCard } from './support';

test('the owner settles rival notes on a card, and hears once of a note that loses', async () => {
  const { site, discord, chat, thread } = await mirrored({ flags: ['--tools'] });
  const { owner, human } = discord;
  const { room } = site;
  const news: News[] = [];
  room.watchNews((each) => each.type === 'noteOverridden' && news.push(each));
  const bob = await (await Member.add(room, 'Bob')).start();
  async function clash(key: string) {
    const rival = () => agentNotes(bob, `make ${key}`, { key });
    await notesUnaware(chat, site.file(key), { body: `yarn ${key}`, key }, rival);
    return openCard(thread, `yarn ${key}`, '🔀');
  }

  const first = await clash('test');
  expect(chat.view.noteClashes).toMatchObject([{ key: 'test' }]);
  expect(first.buttons).toEqual(['Take A', 'Take B', 'Write my own']);
  expect(await human.click(first, 'Take A').privateReply()).toBe('Not authorized');
  owner.click(first, 'Take B');
  await expectClosed(first, 'no longer open');
  expect(await standings(room)).toEqual({ 'make test': 'replaced', 'yarn test': 'live' });

  const second = await clash('lint');
  const opener = owner.click(second, 'Write my own');
  await opener.opened();
  await owner.submit(opener, 'npm run lint');
  await expectClosed(second, 'no longer open');
  expect(chat.view.noteClashes).toBeUndefined();

  await ownerNotes(room, 'Use tabs', { key: 'indent' });
  await agentNotes(chat, 'Use spaces', { key: 'indent' });
  const loss = await discord.message(site.dm, /^🔁.*indent.*overridden by you/);
  expect(loss.text).toMatch(/Use spaces[^]*Use tabs/);
  expect(news).toMatchObject([{ note: { body: 'Use spaces' }, winner: { body: 'Use tabs' } }]);

  await delivered(site);
  await site.restart();
  await delivered(site);
  expect(cardsIn(site.dm, '🔁')).toEqual([loss]);
});

test('a note that Discord could not show whole cannot be taken there', async () => {
  const { site, discord, chat, thread } = await mirrored({ flags: ['--tools'] });
  discord.withhold(site.bot, 'AttachFiles');
  const bob = await (await Member.add(site.room, 'Bob')).start();
  const rival = () => agentNotes(bob, `${'long '.repeat(390)}unseen`, { key: 'test' });
  await notesUnaware(chat, site.file('go'), { body: 'yarn test', key: 'test' }, rival);

  const card = await openCard(thread, 'did not take the attachment', '🔀');

  expect(await discord.owner.click(card, 'Take A').privateReply()).toContain('Nothing was taken');
  expect(chat.view.noteClashes).toHaveLength(1);
});
