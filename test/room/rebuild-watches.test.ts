import { expect, it } from 'vitest';
import { groupByArtifact } from '../../src/ledger/folds/fold';
import { frontierOf } from '../../src/ledger/folds/frontier';
import { compare } from '../../src/ledger/folds/order';
import { rowsOf } from '../../src/ledger/folds/transcript';
import { openWatchOf } from '../../src/ledger/folds/watch';
import type { Row } from '../../src/ledger/folds/rows';
import { describeWatches } from '../../src/room/watches/views';
import { Site, until } from '../support/room';
import { arm, fire } from '../support/watches';

const isOfWatch = ({ kind }: Row) => kind === 'notice' || kind === 'message';

it('watches fold to the same view and rows from disk, and in any order', async () => {
  const site = new Site();
  const live = await site.chat();
  const { room, scope } = live;
  await arm(site, live);
  await fire(site, live, 'delivered');
  await until(() => live.endings[0]);
  const watch = await arm(site, live, { name: 'cancelled', command: 'sleep 600' });
  await room.run({ type: 'cancelWatch', scope, watch });
  const turn = await live.send('wait');
  await fire(site, live, 'waiting');
  await arm(site, live, { name: 'over', command: 'exit 4', fireOn: 'exit' });
  await until(() => live.view.watches[1].hasEnded);
  await room.run({ type: 'closeAgent', scope, place: 'panel' });
  await live.ending(turn);
  const watches = JSON.stringify(live.view.watches);
  expect(live.view.watches).toMatchObject([{ fireCount: 2, waiting: 1 }, { waiting: 1 }]);
  await room.close();

  const rebuilt = await site.chat();
  expect(JSON.stringify(rebuilt.view.watches)).toBe(watches);
  expect(JSON.stringify(rebuilt.rows)).toBe(JSON.stringify(live.rows));

  const records = (await site.records()).filter(({ channel }) => channel === scope);
  for (let digit = 0; digit < 20; digit++) {
    const shuffled = records.toSorted((a, b) =>
      a.hash.slice(digit).localeCompare(b.hash.slice(digit)),
    );
    const artifacts = [...groupByArtifact(shuffled).values()];
    const open = artifacts.flatMap((each) => openWatchOf(each, frontierOf(shuffled)) ?? []);
    const rows = artifacts.flatMap(rowsOf).sort((a, b) => compare(a.position, b.position));
    open.sort((a, b) => compare(a.armed, b.armed));
    expect(JSON.stringify(describeWatches(open))).toBe(watches);
    expect(rows.filter(isOfWatch)).toEqual(live.rows.filter(isOfWatch));
  }
});
