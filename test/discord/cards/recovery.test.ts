import { existsSync } from 'node:fs';
import { expect, test } from 'vitest';
import { Chat, until, viewOf } from '../../support/room';
import { cardsIn, delivered, expectClosed, mirrored, openCard } from './support';

const isOpenCard = ({ body = {} }) => JSON.stringify(body).includes('Deny with a reason');

test('after a restart, old buttons work and what happened meanwhile counts', async () => {
  const { site, discord, chat } = await mirrored();
  const { owner } = discord;
  const names = ['clicked', 'ticked', 'torn', 'answered'];
  await chat.send(`both ${names.map((name) => `touch ${name}`).join(' | ')}`);
  const cards = await Promise.all(names.map((name) => openCard(site.dm, `touch ${name}`)));
  const [clicked, ticked, torn, answered] = cards;

  await delivered(site);
  await site.stop();
  owner.react(ticked, '✅');
  owner.react(torn, '✅');
  owner.react(torn, '❌');
  site.room = await site.open();
  const { id } = viewOf(site.room).approvals.find(({ call }) => /answered/.test(call['command']));
  await site.room.run({ type: 'settle', approval: id, decision: 'deny', place: 'terminal' });
  await site.connect();

  await expectClosed(ticked, '✅ Allowed in Discord');
  await expectClosed(torn, '❌ Denied in Discord');
  await expectClosed(answered, '❌ Denied on the command line');
  owner.click(clicked, 'Allow');
  await expectClosed(clicked, '✅ Allowed in Discord');
  const again = await Chat.watch(site.room, chat.scope);
  await until(() => again.story.includes('notice: Resuming with the call that you allowed.'));
  expect(cardsIn(site.dm)).toHaveLength(4);
  cards.forEach(({ pinged }) => expect(pinged).toEqual([owner.id]));
});

test.each([{ resumable: true }, { resumable: false }])('after an outage, %j', async (outage) => {
  const { site, discord, chat, thread } = await mirrored();
  const { owner, human } = discord;
  owner.closeDms();
  await chat.send('both touch torn | touch guest');
  const torn = await openCard(thread, 'touch torn');
  const guest = await openCard(thread, 'touch guest');
  const other = await Chat.begin(site.room);
  const otherThread = await site.mirror(other);

  discord.beginOutage(outage);
  await until(() => site.view.bots[0].connection.state !== 'connected');
  human.react(guest, '✅');
  owner.react(torn, '✅');
  owner.react(torn, '❌');
  await other.send('run touch brief', 'run touch lasting');
  await other.settle(await other.request(), 'allow');
  await until(() => other.tools[1]?.status === 'waiting');
  discord.endOutage();

  await expectClosed(torn, '❌ Denied in Discord');
  const lasting = await openCard(otherThread, 'touch lasting');
  expect(cardsIn(otherThread)).toEqual([lasting]);
  owner.click(guest, 'Deny');
  await expectClosed(guest, '❌ Denied in Discord');
  expect(existsSync(site.file('torn'))).toBe(false);
});

test('a card that is settled while Discord will not take it pings nobody', async () => {
  const { site, discord, chat } = await mirrored();
  const failure = discord.fail(isOpenCard, { with: 'close', times: Infinity });
  const turn = await chat.send('run touch one');
  await failure.reached();
  await chat.settle(await chat.request(), 'allow');
  await chat.ending(turn);

  const card = await discord.message(site.dm, '✅ Allowed in the panel');
  expect(card.pinged).toEqual([]);
});

test('a card that landed as the room closed learns its outcome', async () => {
  const { site, discord, chat } = await mirrored();
  const unanswered = discord.hold(isOpenCard, { after: true });
  await chat.send('run touch one');
  const card = await openCard(site.dm, 'touch one');
  const approval = await chat.request();
  await site.stop();
  unanswered.lift();
  site.room = await site.open();
  await site.room.run({ type: 'settle', approval, decision: 'deny', place: 'panel' });
  await site.connect();

  await expectClosed(card, '❌ Denied in the panel');
  expect(cardsIn(site.dm)).toEqual([card]);
});

test('a deleted card comes back without a ping, also if nobody saw it go', async () => {
  const { site, discord, chat, thread } = await mirrored();
  const { owner } = discord;
  owner.closeDms();
  await chat.send('run touch one');

  owner.delete(await openCard(thread, 'touch one'));
  const second = await openCard(thread, 'touch one');
  await delivered(site);
  await site.restart(() => owner.delete(second));
  const third = await openCard(thread, 'touch one');
  owner.click(third, 'Deny');

  await expectClosed(third, '❌ Denied in Discord');
  expect([second.pinged, third.pinged]).toEqual([[], []]);
  expect(cardsIn(thread)).toEqual([third]);
});
