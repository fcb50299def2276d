import { GatewayDispatchEvents } from 'discord-api-types/v10';
import { expect, test } from 'vitest';
import { until } from '../../support/room';
import { delivered, expectClosed, mirrored, openCard } from './support';

const ASKED = 'How should I set up the project?';

test('the owner fills in a form part by part, and loses nothing to a mistake', async () => {
  const { site, discord, chat } = await mirrored();
  const { owner } = discord;
  const turn = await chat.send('question');
  const card = await openCard(site.dm, ASKED, '✋');
  expect(card.pinged).toEqual([owner.id]);

  const first = owner.click(card, 'Answer part 1');
  const wrong = await owner.submit(first, 'quipu', '9', '', ['No'], ['JavaScript']);
  expect(await wrong.privateReply()).toContain('“Workers” must be at most 8');

  const again = owner.click(card, 'Answer part 1');
  expect((await again.opened()).components[0].component.value).toBe('quipu');
  const right = await owner.submit(again, undefined, '3', '', ['No'], ['JavaScript']);
  expect(await right.privateReply()).toContain('once part 2 is filled in');
  await owner.submit(owner.click(card, 'Answer part 2'), ['lint', 'docs']);

  await expectClosed(card, 'Answered by you');
  expect(card.text).toContain('Language: JavaScript');
  await chat.ending(turn);
  const reply = chat.rows.find((row) => row.kind === 'reply');
  expect(JSON.parse(reply['text'])).toEqual({
    action: 'accept',
    content: { name: 'quipu', workers: 3, strict: false, language: 'js', extras: ['lint', 'docs'] },
  });
});

test('only the owner declines, and a card follows a stop or a restart', async () => {
  const { site, discord, chat, thread } = await mirrored();
  const { owner, human } = discord;
  owner.closeDms();

  const turn = await chat.send('question');
  const declined = await openCard(thread, ASKED, '✋');
  const [answer] = declined.controls;
  expect(await human.click(declined, answer).privateReply()).toBe('Not authorized');
  expect(await human.click(declined, 'Decline').privateReply()).toBe('Not authorized');
  owner.click(declined, 'Decline');
  await expectClosed(declined, 'Declined by you');
  expect(await owner.click(declined, answer).privateReply()).toMatch(/no longer open.*Declined/);
  await chat.ending(turn);

  await chat.send('question');
  const stopped = await openCard(thread, ASKED, '✋');
  await chat.stop();
  await expectClosed(stopped, 'Withdrawn before you answered');
  await until(() => chat.endings.length === 2);

  await chat.send('question');
  const interrupted = await openCard(thread, ASKED, '✋');
  await delivered(site);
  await site.restart();
  await expectClosed(interrupted, 'Withdrawn before you answered');
});

test('one click answers a short question, once, however often its event comes', async () => {
  const { site, discord, chat } = await mirrored();
  discord.gateway.copiesOf = (type) => (type === GatewayDispatchEvents.InteractionCreate ? 2 : 1);

  for (const [fields, label, content] of [
    [{ language: { type: 'string', enum: ['ts', 'js'] } }, 'js', { language: 'js' }],
    [{ strict: { type: 'boolean' } }, 'No', { strict: false }],
    [{}, 'Accept', {}],
  ] as const) {
    const turn = await chat.send(`question ${JSON.stringify(fields)}`);
    const card = await openCard(site.dm, ASKED, '✋');
    const click = discord.owner.click(card, label);
    await click.acknowledged();
    await expectClosed(card, 'Answered by you');
    await chat.ending(turn);

    const reply = chat.rows.findLast((row) => row.kind === 'reply');
    expect(JSON.parse(reply['text'])).toEqual({ action: 'accept', content });
    expect(discord.requests(new RegExp(click.token))).toHaveLength(1);
  }
});
