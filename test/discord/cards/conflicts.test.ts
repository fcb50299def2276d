import { readFileSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { DiscordSite } from '../../support/discord/site';
import { lines, put } from '../../support/files';
import { Chat, until, viewOf } from '../../support/room';
import { Member } from '../../support/team';
import { cardsIn, delivered, expectClosed } from './support';

const SECRET = `ghp_${'a1B2'.repeat(9)}`;

/** Ada and Bo are mirrored, each by a bot of their own. Cy is not. */
async function workshop() {
  const site = await DiscordSite.prepare({ bots: ['Ada', 'Bo'] });
  site.settings['quipu.permissions'] = { preset: 'bypass' };
  site.room = await site.open();
  const chats: Chat[] = [];
  for (const name of ['Ada', 'Bo', 'Cy']) {
    chats.push(await (await Member.add(site.room, name)).start());
  }
  await site.connect();
  const [ada, bo, cy] = chats;
  const threads = [await site.mirror(ada, site.bots[0]), await site.mirror(bo, site.bots[1])];
  const cards = () => threads.flatMap((thread) => cardsIn(thread, '🔀'));
  return {
    ...{ site, owner: site.discord.owner, ada, bo, cy, threads, cards },
    cardOf: (name: string) =>
      until(() => cards().find(({ text, buttons }) => text.includes(name) && buttons.length > 0)),
    read: (name: string) => readFileSync(site.file(name), 'utf8'),
    /** A file that all three have read. */
    async share(name: string, text = lines('one two three')) {
      writeFileSync(site.file(name), text);
      await Promise.all(chats.map((chat) => chat.ask(`read ${name}`)));
    },
  };
}

function write(chat: Chat, name: string, word: string) {
  return chat.ask(put(name, lines(`one ${word} three`)));
}

function draftBy(site: DiscordSite, name: string) {
  const [{ drafts }] = viewOf(site.room).conflicts;
  return drafts.find(({ writers }) => writers[0].name === name);
}

test('one card follows a conflict through new drafts and a restart, to the owner’s choice', async () => {
  const { site, owner, ada, bo, cy, cards, cardOf, share, read } = await workshop();
  await share('a.txt');
  await write(ada, 'a.txt', 'ada');
  await write(bo, 'a.txt', 'bo');
  const card = await cardOf('a.txt:2');
  const [takeA] = card.controls;
  const { human, peer, stranger } = site.discord;
  for (const person of [human, peer, stranger]) {
    expect(await person.click(card, takeA).privateReply()).toBe('Not authorized');
    expect(await person.click(card, 'Write my own').privateReply()).toBe('Not authorized');
  }

  await write(cy, 'a.txt', 'cy');
  await expect.poll(() => card.buttons).toEqual(['Take A', 'Take B', 'Take C', 'Write my own']);
  expect(await owner.click(card, takeA).privateReply()).toContain('The drafts have changed');

  await delivered(site);
  await site.restart();
  const { letter } = draftBy(site, 'Cy');
  const take = card.controls.find(({ label }) => label === `Take ${letter}`);
  owner.click(card, take);
  await expectClosed(card, `you took draft ${letter}, by Cy`);
  expect(read('a.txt')).toBe(lines('one cy three'));
  expect(await owner.click(card, take).privateReply()).toContain('no longer open');
  expect(cards()).toEqual([card]);
  expect(card.pinged).toEqual([owner.id]);
});

test('the owner’s own text keeps the file’s line endings, and is never lost or masked', async () => {
  const { site, owner, ada, bo, cardOf, share, read } = await workshop();
  await share('crlf.txt', 'one\r\ntwo\r\nthree\r\n');
  await ada.ask(put('crlf.txt', 'one\r\nada\r\nthree\r\n'));
  await bo.ask(put('crlf.txt', 'one\r\nbo\r\nthree\r\n'));
  const card = await cardOf('crlf.txt');
  const [opener, late] = [owner.click(card, 'Write my own'), owner.click(card, 'Write my own')];
  expect((await opener.opened()).components[0].component.value).toMatch(/^(ada|bo)\n$/);
  await late.opened();
  await owner.submit(opener, 'both\nof them');
  await expectClosed(card, 'Resolved with your own text');
  expect(read('crlf.txt')).toBe('one\r\nboth\r\nof them\r\nthree\r\n');
  const refusal = await (await owner.submit(late, 'second thoughts')).reply();
  expect(refusal.text).toContain('no longer open');
  expect(refusal.files[0].text).toBe('second thoughts');

  const long = `${'a'.repeat(3000)}-middle-${'b'.repeat(3000)}`;
  await share('keys.txt');
  await write(ada, 'keys.txt', SECRET);
  await write(bo, 'keys.txt', long);
  const keys = await cardOf('keys.txt');
  expect(keys.files[0].text).toContain(long);
  const empty = owner.click(keys, 'Write my own');
  expect((await empty.opened()).components[0].component.value).toBeUndefined();
  const copied = await owner.submit(empty, /‹\w+›/.exec(keys.text)[0]);
  expect(await copied.privateReply()).toContain('nothing was written');
  owner.click(keys, `Take ${draftBy(site, 'Ada').letter}`);
  await expectClosed(keys, 'by Ada');
  expect(read('keys.txt')).toBe(lines(`one ${SECRET} three`));
});

test('a card needs a mirrored writer, and learns of a choice made while it was away', async () => {
  const { site, ada, cy, cards, cardOf, share } = await workshop();
  await share('apart.txt');
  writeFileSync(site.file('apart.txt'), lines('one outside three'));
  await write(cy, 'apart.txt', 'cy');
  await share('a.txt');
  await write(cy, 'a.txt', 'cy');
  await write(ada, 'a.txt', 'ada');
  const card = await cardOf('a.txt');
  expect(viewOf(site.room).conflicts).toHaveLength(2);

  await delivered(site);
  await site.stop();
  site.room = await site.open();
  const [{ id, path }] = viewOf(site.room).conflicts;
  const choice = { draft: draftBy(site, 'Ada').letter };
  await site.room.run({ type: 'resolveConflict', conflict: id, path, choice });
  await site.connect();

  await expectClosed(card, `you took draft ${choice.draft}, by Ada`);
  expect(cards()).toEqual([card]);
});

test('an override is told once, also after a restart, and in the thread if need be', async () => {
  const { site, owner, ada, cy, threads, share, read } = await workshop();
  async function override(name: string, { scope }: Chat) {
    const [file, base, typed] = [site.file(name), btoa(read(name)), lines('one mine three')];
    await site.room.run({ type: 'beginSave', file, base, typed: btoa(typed) });
    writeFileSync(file, typed);
    await site.room.run({ type: 'endSave', file, base: btoa(typed) });
    await write(await Chat.watch(site.room, scope), name, 'theirs');
  }
  for (const name of ['apart.txt', 'live.txt', 'offline.txt', 'closed.txt']) {
    await share(name);
  }

  await override('apart.txt', cy);
  await override('live.txt', ada);
  const live = await site.discord.message(site.dm, /^🔁.*live\.txt:2/);
  expect(live.text).toMatch(/The agent wrote:\n```\ntheirs[^]*You wrote, and won:\n```\nmine/);

  await delivered(site);
  await site.stop();
  site.room = await site.open();
  await override('offline.txt', ada);
  await site.connect();
  const offline = await site.discord.message(site.dm, /^🔁.*offline\.txt:2/);
  expect(cardsIn(site.dm, '🔁')).toEqual([live, offline]);

  owner.closeDms();
  await override('closed.txt', ada);
  const closed = await site.discord.message(threads[0], /^🔁.*closed\.txt:2/);
  expect([live, offline, closed].flatMap(({ pinged }) => pinged)).toEqual([]);
});
