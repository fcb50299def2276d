import { writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { put } from '../support/files';
import { agentNotes, answerOf, notingTeam, ownerNotes, rewindBefore } from '../support/knowledge';
import { until, type Chat } from '../support/room';
import { arm, feed } from '../support/watches';

async function why(chat: Chat, subject: string): Promise<string> {
  return JSON.stringify(await answerOf(chat, 'why', { subject }));
}

async function write(chat: Chat, wish: string, file: string): Promise<string> {
  const turn = await chat.send(wish, `write ${file} its only line`);
  await chat.settle(await chat.request(), 'allow');
  await chat.ending(turn);
  return turn;
}

test('of a note tells its relatives, and the call and the prompt behind it', async () => {
  const { room, ada, bob } = await notingTeam();
  const root = await ownerNotes(room, 'root');
  const parent = await ownerNotes(room, 'parent', { derivedFrom: [root] });
  const id = await agentNotes(ada, 'middle', { derivedFrom: [parent] });
  const child = await ownerNotes(room, 'child', { derivedFrom: [id] });

  const answer = await answerOf(bob, 'why', { subject: id });

  expect(answer).toMatchObject({
    note: { id, body: 'middle', author: 'Ada' },
    ancestors: [{ id: parent }, { id: root }],
    descendants: [child],
  });
  const message = answer.chain.find(({ verb }) => verb === 'channel.message');
  expect(message).toMatchObject({ by: 'Owner', does: expect.stringContaining('tool add-note') });
  expect(await answerOf(bob, 'why', { subject: message.hash })).toEqual({ chain: [message] });
  expect(await room.run({ type: 'locateNote', id })).toEqual({
    scope: ada.scope,
    id: ada.tools[0].id,
    position: ada.tools[0].position,
  });
});

test('of a line tells who wrote it and why, but not once that is rewound', async () => {
  const { ada, bob } = await notingTeam();
  const turn = await write(ada, 'A secret wish', 'a.txt');

  expect(await why(bob, 'a.txt:1')).toMatch(
    /Ada wrote this line.*The owner allowed it.*A secret wish/,
  );
  await rewindBefore(ada, turn);
  const answer = await why(ada, 'a.txt:1');

  expect(answer).toMatch(/Ada wrote this line.*It was rewound/);
  expect(answer).not.toMatch(/secret|its only line/);
});

test('of any record gives away no rewound words', async () => {
  const { site, ada, bob } = await notingTeam();
  const { turn } = await ada.ask(
    'say secret reply',
    'tool add-note {"body":"secret note"}',
    'tell Bob secret mail',
  );
  await expect.poll(() => bob.endings).toHaveLength(1);
  await rewindBefore(ada, turn);
  const records = (await site.records()).filter(({ patch }) =>
    JSON.stringify(patch).includes('secret'),
  );

  expect(records.length).toBeGreaterThan(5);
  for (const { hash } of records) {
    expect(await why(bob, hash)).not.toContain('secret');
  }
  const { id } = JSON.parse(ada.tools[0].output);
  await expect(why(bob, id)).rejects.toThrow('has no note');
});

test('of a call gives away no note that is rewound with its source', async () => {
  const { ada, bob } = await notingTeam();
  const source = await agentNotes(ada, 'source');
  await agentNotes(bob, 'secret note', { derivedFrom: [source] });
  await rewindBefore(ada, ada.endings[0].turn);

  const { chain } = await answerOf(ada, 'why', { subject: bob.tools[0].position.hash });

  expect(chain[0]).toMatchObject({ verb: 'tool.requested', withheld: expect.any(String) });
});

test('of a line does not quote what a watch has printed', async () => {
  const { site, ada, bob } = await notingTeam();
  site.settings['quipu.permissions'] = { preset: 'bypass' };
  await arm(site, ada, { prompt: put('a.txt', 'line\n') });
  feed(site, 'TOKEN=secret');
  await until(() => ada.endings[0]);

  const answer = await why(bob, 'a.txt:1');

  expect(answer).toContain('Ada wrote this line');
  expect(answer).not.toContain('secret');
});

test('says nothing of a file that the rules deny or ask about', async () => {
  const { site, ada, bob } = await notingTeam();
  writeFileSync(site.file('.env'), 'TOKEN=1\n');
  await write(ada, 'A wish', 'a.txt');
  const edit = (await site.records()).findLast(({ verb }) => verb === 'workspace.edit');
  site.settings['quipu.permissions'] = { deny: ['Read(a.txt)'], ask: ['Read(b.txt)'] };

  for (const subject of ['.env:1', 'a.txt:1', 'b.txt:1']) {
    await expect(why(bob, subject)).rejects.toThrow('only of files that you may read');
  }
  const { chain } = await answerOf(bob, 'why', { subject: edit.hash });
  const deeds = chain.filter(({ verb }) => /^(tool|workspace)\./.test(verb));
  expect(deeds.length).toBeGreaterThan(1);
  expect(deeds.filter(({ withheld }) => !withheld)).toEqual([]);
});

test('names what is wrong with its subject', async () => {
  const { ada } = await notingTeam();

  await expect(why(ada, 'the parser')).rejects.toThrow('"the parser" names nothing.');
  await expect(why(ada, 'note:00000000')).rejects.toThrow('has no note');
  await expect(why(ada, 'f'.repeat(64))).rejects.toThrow('No note or hash starts with');
  await expect(why(ada, 'none.txt:1')).rejects.toThrow('There is no file');
});
