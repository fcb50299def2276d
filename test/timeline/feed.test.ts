import { describe, expect, test } from 'vitest';
import { positionOf } from '../../src/ledger/folds/order';
import type { Ledger } from '../../src/ledger/ledger';
import { ROOM_CHANNEL } from '../../src/ledger/record';
import { OWNER } from '../../src/room/authors';
import { BEGINNING } from '../../src/room/timeline/changes';
import type { TimelineFilter } from '../../src/room/timeline/commands';
import { MOST_EXAMINED } from '../../src/room/timeline/page';
import { Feed, type ReadPage } from '../../src/webview/timeline/feed';
import { MOST_ITEMS, type Direction } from '../../src/webview/timeline/stretch';
import { Site, until } from '../support/room';
import { lineOf, readTimeline, Script, writeLedger } from '../support/timeline';

async function roomWith(write: (ledger: Ledger) => void) {
  const site = new Site();
  await writeLedger(site, site.home, write);
  return site.open();
}

function turns(count: number) {
  return (ledger: Ledger) => {
    const script = new Script(ledger);
    for (let turn = 1; turn <= count; turn++) {
      script.turn(`Question ${turn}.`, 'An ', 'answer');
    }
  };
}

/** Resolves when the feed has published what the action made it read. */
function after(feed: Feed, action: () => void): Promise<void> {
  const { stretch } = feed.state;
  return new Promise((resolve) => {
    feed.changes.on(() => feed.state.stretch !== stretch && resolve());
    action();
  });
}

async function opened(read: ReadPage, filter: TimelineFilter = {}): Promise<Feed> {
  const feed = new Feed(read, filter);
  await after(feed, () => feed.open('end'));
  return feed;
}

const hashesOf = (items: { hash: string }[]) => items.map(({ hash }) => hash);

describe('the page’s feed', () => {
  test('walks the whole timeline both ways, without a gap and holding only so much', async () => {
    const room = await roomWith(turns(150));
    const all = hashesOf(await readTimeline(room));
    const feed = await opened((command) => room.run(command));
    const walk = async (direction: Direction, hasMore: 'hasOlder' | 'hasNewer') => {
      while (feed.state.stretch[hasMore]) {
        await after(feed, () => feed.extend(direction));
        const held = hashesOf(feed.state.stretch.items);
        const start = all.indexOf(held[0]);
        expect(held.length).toBeLessThanOrEqual(MOST_ITEMS);
        expect(held).toEqual(all.slice(start, start + held.length));
      }
    };

    await walk('older', 'hasOlder');
    expect(feed.state.stretch.items[0].hash).toBe(all[0]);
    await walk('newer', 'hasNewer');
    expect(feed.state.stretch.items.at(-1).hash).toBe(all.at(-1));
  });

  test('opens around a record, and has it once after reading everything again', async () => {
    const room = await roomWith(turns(100));
    const all = await readTimeline(room);
    const feed = await opened((command) => room.run(command));

    await after(feed, () => feed.open(positionOf(all[120])));
    expect(hashesOf(feed.state.stretch.items)).toEqual(hashesOf(all.slice(70, 170)));
    const before = feed.state.stretch.items;
    feed.noteChange(BEGINNING);
    await until(() => feed.state.stretch.items.every((item) => !before.includes(item)));
    expect(feed.state.stretch.items).toEqual(before);
  });

  test('says how far a search has come, and reads nothing while it is stopped', async () => {
    const room = await roomWith(turns(MOST_EXAMINED / 4));
    let reads = 0;
    const read: ReadPage = (command) => {
      reads++;
      return room.run(command);
    };
    const feed = await opened(read, { text: 'Question 1.' });
    expect(feed.state.search).toMatchObject({ direction: 'older', count: MOST_EXAMINED });

    feed.stop();
    feed.extend('older');
    expect(reads).toBe(1);
    feed.resume();
    await after(feed, () => feed.extend('older'));
    expect(feed.state.stretch.items.map(lineOf)).toEqual(['Owner > Question 1.']);
    // A page that has something to show ends early.
    await after(feed, () => feed.extend('older'));
    expect(feed.state.search).toBeUndefined();
  });

  test('shows a failure, and can try again', async () => {
    const room = await roomWith(turns(1));
    let isBroken = true;
    const read: ReadPage = (command) =>
      isBroken ? Promise.reject(new Error('No room.')) : room.run(command);
    const feed = new Feed(read, {});

    feed.open('end');
    expect(await until(() => feed.state.failure)).toBe('No room.');
    isBroken = false;
    await after(feed, () => feed.resume());
    expect(feed.state.stretch.items).toHaveLength(3);
  });
});

test('a run of the owner’s saves is told once, wherever a page begins', async () => {
  const room = await roomWith((ledger) => {
    const place = { author: OWNER, channel: ROOM_CHANNEL, artifact: 'file:a.txt' };
    let parents: string[] = [];
    for (const client of [1, 2, 3]) {
      const patch = { parents, source: 'saved' as const, hunks: [], client, update: '' };
      parents = [ledger.append({ ...place, verb: 'workspace.edit', patch, causes: parents }).hash];
    }
  });
  expect((await readTimeline(room, { limit: 1 })).map(lineOf)).toEqual(['Owner types in a.txt']);
  expect(await readTimeline(room, { filter: { withBookkeeping: true } })).toHaveLength(3);
});
