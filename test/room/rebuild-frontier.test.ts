import fc from 'fast-check';
import { expect, test } from 'vitest';
import { groupByArtifact } from '../../src/ledger/folds/fold';
import { frontierOf, isRewound, markRewound } from '../../src/ledger/folds/frontier';
import { compare } from '../../src/ledger/folds/order';
import { rowsOf } from '../../src/ledger/folds/transcript';
import type { Interaction } from '../../src/ledger/record';
import { rewind } from '../support/rewind';
import { Site, until } from '../support/room';

test('rewinds and checkpoints fold the same from disk, and in any order', async () => {
  const site = new Site();
  const live = await site.chat();
  const { room, scope } = live;
  await live.ask('say Ash');
  const { turn } = await live.ask('say Birch');
  await room.run({ type: 'checkpoint', scope, name: 'Two' });
  const first = await rewind(live, { before: turn });
  await live.ask('say Cedar');
  await rewind(live, { bringBack: first.id });
  await live.ask('say Dogwood');
  await until(() => live.endings.some(({ checkpoints }) => checkpoints));
  const checkpoints = await room.run({ type: 'listCheckpoints', scope });
  await room.close();

  const rebuilt = await site.chat();

  expect(live.rows.filter((row) => row.isRewound)).toHaveLength(4);
  expect(JSON.stringify(rebuilt.rows)).toBe(JSON.stringify(live.rows));
  expect(await rebuilt.room.run({ type: 'listCheckpoints', scope })).toEqual(checkpoints);
  const records = await site.records();
  for (let digit = 0; digit < 20; digit++) {
    const key = (record: Interaction) => record.hash.slice(digit);
    const shuffled = records.toSorted((a, b) => key(a).localeCompare(key(b)));
    const rows = [...groupByArtifact(shuffled).values()].flatMap(rowsOf);
    rows.sort((a, b) => compare(a.position, b.position));
    const marked = markRewound(frontierOf(shuffled), rows);
    expect(JSON.stringify(marked)).toBe(JSON.stringify(live.rows));
  }
});

test('what is live is the path through the tree that the rewinds make', () => {
  // A step adds a record, or rewinds to an earlier one.
  const steps = fc.array(fc.option(fc.nat(), { freq: 2 }), { maxLength: 40 });
  fc.assert(
    fc.property(steps, (choices) => {
      const records = [recordAt(0, 'scope.opened')];
      const paths = [[0]];
      for (const choice of choices) {
        const time = records.length;
        const parent = choice === null ? time - 1 : choice % time;
        records.push(choice === null ? recordAt(time, 'turn.said') : rewindAt(time, parent));
        paths.push([...paths[parent], time]);
      }
      const frontier = frontierOf(records);
      const live = records.filter((record) => !isRewound(frontier, record));
      expect(live.map(({ time }) => time)).toEqual(paths.at(-1));
    }),
    { seed: 1, numRuns: 500 },
  );
});

test('another home cannot rewind a conversation', () => {
  const foreign = { ...rewindAt(2, 0), actor: 'owner@elsewhere' };
  const records = [recordAt(0, 'scope.opened'), recordAt(1, 'turn.said'), foreign];

  expect(frontierOf(records).rewound).toEqual([]);
});

function recordAt(time: number, verb: string, patch = {}) {
  return { time, hash: String(time), actor: 'owner@here', verb, patch } as Interaction;
}

function rewindAt(time: number, to: number) {
  const patch = { to: { time: to, hash: String(to) }, movesConversation: true };
  return recordAt(time, 'frontier.rewind', patch);
}
