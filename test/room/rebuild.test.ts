import { writeFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { addAnswers } from '../../src/ledger/attribution';
import { groupByArtifact } from '../../src/ledger/folds/fold';
import { compare } from '../../src/ledger/folds/order';
import { rowsOf } from '../../src/ledger/folds/transcript';
import { Identity } from '../../src/ledger/identity';
import { Ledger } from '../../src/ledger/ledger';
import type { Interaction } from '../../src/ledger/record';
import { openSqliteStore } from '../../src/ledger/sqlite/sqlite-store';
import { addFileCounts } from '../../src/ledger/turn-changes';
import { OWNER } from '../../src/room/authors';
import { Chat, Site, until } from '../support/room';
import { DIST, tempFolder } from '../support/sandbox';

/** A conversation with every kind of row, and more records than one page holds. */
async function liveThrough(site: Site): Promise<Chat> {
  const chat = await site.chat();
  await chat.ask('think hm', 'plan a,b', 'stream 50', 'plan b');
  for (const decision of ['allow', 'deny'] as const) {
    const turn = await chat.send('write notes.txt hello');
    await chat.settle(await chat.request(), decision);
    await chat.ending(turn);
  }
  writeFileSync(site.file('notes.txt'), 'from outside\n');
  const conflicting = await chat.send('write notes.txt goodbye');
  await chat.settle(await chat.request(), 'allow');
  await chat.ending(conflicting);
  await chat.ask('die');
  await chat.ask(...Array.from({ length: 120 }, (_, n) => `read notes.txt\nsay step ${n}`));
  const stopped = await chat.send('run node --eval 1');
  await chat.request();
  await chat.stop();
  await chat.ending(stopped);
  await chat.room.run({ type: 'closeAgent', scope: chat.scope, place: 'panel' });
  return chat;
}

async function allPages(chat: Chat) {
  let { rows, hasEarlier } = chat;
  while (hasEarlier) {
    const before = rows[0].position;
    const page = await chat.room.run({ type: 'earlierRows', scope: chat.scope, before });
    rows = [...page.rows, ...rows];
    hasEarlier = page.hasEarlier;
  }
  return rows;
}

function foldFromNothing(records: Interaction[]) {
  const rows = [...groupByArtifact(records).values()].flatMap(rowsOf);
  return rows.sort((a, b) => compare(a.position, b.position));
}

describe('the ledger is the only state', () => {
  it('so views folded again from disk are byte for byte the live ones', async () => {
    const site = new Site('--forget');
    const live = await liveThrough(site);
    const liveView = JSON.stringify(live.view);
    await live.room.close();

    const rebuilt = await site.chat();

    expect(new Set(live.rows.map((row) => row.kind)).size).toBe(8);
    expect(live.endings.filter(({ fileCount }) => fileCount === 1)).toHaveLength(2);
    expect(rebuilt.hasEarlier).toBe(true);
    expect(JSON.stringify(await allPages(rebuilt))).toBe(JSON.stringify(live.rows));
    expect(JSON.stringify(rebuilt.view)).toBe(liveView);
  });

  it('so the order in which records come changes nothing', async () => {
    const site = new Site();
    const live = await liveThrough(site);
    const records = await site.records();

    // Any digit of a hash is as good as a random number, and a failure can be repeated.
    for (let digit = 0; digit < 20; digit++) {
      const key = (record: Interaction) => record.hash.slice(digit);
      const shuffled = records.toSorted((a, b) => key(a).localeCompare(key(b)));
      const rows = addFileCounts(addAnswers(foldFromNothing(shuffled), shuffled), shuffled);
      expect(JSON.stringify(rows)).toBe(JSON.stringify(live.rows));
    }
  });
});

describe('records from elsewhere', () => {
  it('settle nothing here, and unknown ones are skipped', async () => {
    const site = new Site();
    const before = await site.chat();
    await before.send('run node --eval 1');
    const request = await before.request();
    await before.room.close();
    const asked = (await site.records()).find((record) => record.verb === 'tool.asked');

    const store = await openSqliteStore({
      directory: site.ledgerFolder,
      dist: DIST,
      log: site.log,
    });
    const stranger = new Ledger(store, await Identity.load(tempFolder()));
    const draft = { author: OWNER, channel: before.scope, artifact: request, causes: [asked.hash] };
    stranger.append({ ...draft, verb: 'tool.approved', patch: { place: 'panel' } });
    stranger.append({ ...draft, verb: 'tool.teleported', patch: { to: 'the future' } });
    await stranger.close();
    const chat = await site.chat();

    expect(chat.tools[0].status).toBe('waiting');
    expect(chat.view.approvals).toMatchObject([{ id: request }]);
    expect(await chat.settle(request, 'deny')).toMatchObject({ isStale: false });
    await until(() => chat.tools[0].status === 'denied');
  });
});
