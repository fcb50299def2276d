import { rmSync, writeFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import type { RoomClient } from '../../src/room/client';
import { Site as StoreSite } from '../ledger/support/site';
import { Site } from '../support/room';
import { readTimeline, reverseTurn } from '../support/timeline';

/** All that the timeline can show of a room. */
async function everythingOf(room: RoomClient): Promise<string> {
  const story = await readTimeline(room, { limit: 4 });
  const records = await readTimeline(room, { filter: { withBookkeeping: true } });
  const answers = await Promise.all(story.map(({ hash }) => room.run({ type: 'whyRecord', hash })));
  return JSON.stringify({ story, records, answers });
}

it('the timeline is the same live, reopened, and from the same records in any order', async () => {
  const site = new Site();
  site.settings['quipu.permissions'] = { preset: 'bypass' };
  const chat = await site.chat();
  await chat.ask('think hm', 'stream 20', 'write a.txt one', 'write b.txt one');
  await reverseTurn(chat.room, (await chat.ask('write a.txt two')).turn);
  writeFileSync(site.file('b.txt'), 'from outside\n');
  await chat.ask('write b.txt two');
  const { note } = await chat.room.run({ type: 'addNote', body: 'Port 80' });
  await chat.room.run({ type: 'invalidateNote', id: note.id, reason: 'A typo.' });
  const point = { before: (await chat.ask('say Oops')).turn };
  await chat.room.run({ type: 'rewind', scope: chat.scope, point, what: 'conversation' });
  await chat.room.run({ type: 'closeAgent', scope: chat.scope, place: 'panel' });
  const live = await everythingOf(chat.room);
  await chat.room.close();
  const records = await site.records();
  const reopened = async (): Promise<string> => {
    const room = await site.open();
    return everythingOf(room).finally(() => room.close());
  };

  for (const mark of ['superseded', 'in conflict', 'stale', 'rewound']) {
    expect(live).toContain(`"name":"${mark}"`);
  }
  expect(await reopened()).toBe(live);
  // Any digit of a hash is as good as a random number, and a failure can be repeated.
  for (const digit of [0, 1, 2]) {
    rmSync(site.ledgerFolder, { recursive: true });
    await new StoreSite(site.ledgerFolder).fill(
      records.toSorted((a, b) => a.hash.slice(digit).localeCompare(b.hash.slice(digit))),
    );
    expect(await reopened()).toBe(live);
  }
});
