// What an agent must not be told, by ways other than the rows that a rewind marks.
import { renameSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { lines, replace, Workshop } from '../support/files';
import { nextBriefing, previewRewind, rewind, rewindsOf } from '../support/rewind';
import { Chat, Site, until } from '../support/room';
import { teamOf } from '../support/team';

/** Closes the agent while "say Birch" waits behind a turn, as the editor does before a rewind. */
async function leaveUnsent(chat: Chat): Promise<string> {
  const running = await chat.send('say Ash', 'wait');
  await until(() => chat.story.includes('reply: Ash'));
  const queued = await chat.send('say Birch');
  await until(() => chat.status.queue.length > 0);
  await chat.room.run({ type: 'closeAgent', scope: chat.scope, place: 'panel' });
  await Promise.all([chat.ending(running), chat.ending(queued)]);
  return running;
}

test('a message that was never sent is no turn to forget', async () => {
  const chat = await new Site().chat();

  const running = await leaveUnsent(chat);

  expect(await previewRewind(chat, { before: running })).toMatchObject({ forgottenTurns: 1 });
});

test('a message that was never sent is in no primer', async () => {
  const site = new Site();
  const [ada, bo] = await teamOf(site, 'Ada', 'Bo');
  const chat = await ada.start();
  await leaveUnsent(chat);

  const { scope } = await chat.room.run({ type: 'handOver', scope: chat.scope, agent: bo.id });

  const briefing = await nextBriefing(site, await Chat.watch(chat.room, scope));
  expect(briefing).toMatch(/\{"you":"Ash"\}\n\{"turn":"stopped"\}$/);
  expect(briefing).not.toContain('Birch');
});

test('a plan is told as it stood at the point of the rewind', async () => {
  const site = new Site();
  const chat = await site.chat();
  await chat.ask('plan Dig,Plant', 'say Ash', 'plan Fell,Burn');

  await rewind(chat, { before: chat.rows.find(({ kind }) => kind === 'reply').id });

  const briefing = await nextBriefing(site, chat);
  expect(briefing).toContain('in_progress: Dig');
  expect(briefing).not.toContain('in_progress: Fell');
});

test('an edit that the agent has forgotten is not quoted to it when it is undone', async () => {
  const shop = await new Workshop({ 'list.txt': lines('one two three') }).open();
  const { ada, site } = shop;
  const { turn } = await ada.ask(replace('list.txt', 'two', 'BIRCH'));
  await rewind(ada, { before: turn }, 'conversation');

  await rewind(ada, { before: turn }, 'files');

  expect(shop.read('list.txt')).toBe(lines('one two three'));
  expect(await nextBriefing(site, ada)).not.toContain('BIRCH');
  expect(ada.rows.filter(({ kind }) => kind === 'draft')).toMatchObject([{ isRewound: true }]);
});

test('a rewind whose write fails, and is made good later, is forgotten all the same', async () => {
  const site = new Site();
  const chat = await site.chat();
  const { turn } = await chat.ask('say Birch');
  await until(() => chat.status.title);
  const journal = path.join(site.ledgerFolder, 'journal');

  renameSync(journal, `${journal}.away`);
  await expect(rewind(chat, { before: turn }, 'conversation')).rejects.toThrow('Cannot write');
  renameSync(`${journal}.away`, journal);

  await until(() => rewindsOf(chat)[0]);
  expect(await nextBriefing(site, chat)).not.toContain('Birch');
});
