import { expect, it } from 'vitest';
import { Chat, Site } from '../support/room';

it('shows rows ahead of the disk, and ends up with those of the ledger', async () => {
  const saved = await new Site().chat();
  const ahead = await Chat.watch(saved.room, saved.scope, { previews: true });

  const turn = await saved.send('many 3000', 'sneak echo hi', 'stream 5', 'write a.txt one');
  await saved.settle(await ahead.request(), 'allow');
  await Promise.all([saved.ending(turn), ahead.ending(turn)]);

  const shown = ahead.changes.flatMap((change) => (change.type === 'row' ? change.row : []));
  const previews = shown.filter(({ position }) => position.time > Date.now() * 2);
  expect(previews.length).toBeGreaterThan(0);
  expect(previews.filter((row) => row.kind === 'tool' && row.approval)).toEqual([]);
  expect(JSON.stringify(ahead.rows)).toBe(JSON.stringify(saved.rows));
});
