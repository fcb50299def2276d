import { expect, test } from 'vitest';
import { entriesIn, exportOf, importInto, jsonLines } from '../data/support';
import { Chat, Site, viewOf } from '../support/room';

test('imported agents and conversations are the same live, reopened and in any order', async () => {
  const source = new Site();
  const original = await source.chat();
  await original.ask('think hm', 'plan a,b', 'say hello');
  await original.room.run({ type: 'rename', scope: original.scope, title: 'Greetings' });
  await original.send('write notes.txt hello');
  await original.request();
  const entries = entriesIn(await exportOf(source));

  const site = new Site();
  const live = await Chat.watch(await site.open(), original.scope);
  // A record at a time, so that every open thing is seen open first.
  for (const entry of entries) {
    await importInto(live.room, jsonLines([entry]));
  }
  const { formerAgents } = live.view;
  expect(formerAgents[0].conversations).toMatchObject([{ title: 'Greetings' }]);
  const { rows } = await Chat.watch(live.room, original.scope);
  await expect.poll(() => live.rows).toEqual(rows);
  expect(live.story.at(-1)).toBe('tool: edit abandoned');
  await live.room.close();

  const reopened = await Chat.watch(await site.open(), original.scope);
  expect(JSON.stringify(reopened.rows)).toBe(JSON.stringify(rows));
  expect(JSON.stringify(reopened.view.formerAgents)).toBe(JSON.stringify(formerAgents));

  const other = new Site();
  const room = await other.open();
  await importInto(room, jsonLines(entries.toSorted((a, b) => a.hash.localeCompare(b.hash))));
  expect((await Chat.watch(room, original.scope)).rows).toEqual(rows);
  expect(viewOf(room).formerAgents).toEqual([{ ...formerAgents[0], folder: other.folder }]);
});
