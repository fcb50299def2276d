import { describe, expect, test } from 'vitest';
import type { Position } from '../../src/ledger/folds/order';
import type { TimelineFilter } from '../../src/room/timeline/commands';
import { MOST_EXAMINED } from '../../src/room/timeline/page';
import { Chat, Site, until, viewOf } from '../support/room';
import { lineOf, readTimeline, Script, writeLedger } from '../support/timeline';

async function afterWork() {
  const site = new Site();
  const chat = await site.chat();
  const turn = await chat.send('say Hello', 'write notes.txt milk');
  await chat.settle(await chat.request(), 'allow');
  await chat.ending(turn);
  const lines = async (filter: TimelineFilter) =>
    (await readTimeline(chat.room, { filter })).map(lineOf);
  return { site, chat, lines };
}

async function roomWith(write: (script: Script) => void) {
  const site = new Site();
  await writeLedger(site, site.home, (ledger) => write(new Script(ledger)));
  return site.open();
}

describe('the story', () => {
  test('leaves out bookkeeping, and its edges pass through that', async () => {
    const { chat } = await afterWork();
    const items = await readTimeline(chat.room);
    const indexOf = ({ hash }: Position) => items.findIndex((item) => item.hash === hash);

    expect(items.map((item) => [lineOf(item), ...item.causes.map(indexOf)])).toEqual([
      ['Owner > say Hello\nwrite notes.txt milk'],
      ['scripted > Hello', 0],
      ['scripted calls Edit(notes.txt)', 0],
      ['Owner allows Edit(notes.txt) in the panel', 2],
      ['scripted reports that Edit(notes.txt) completed', 3],
      ['scripted writes notes.txt (1 line)', 4],
      ['scripted ends its turn', 0, 4],
    ]);
  });

  test('with bookkeeping has every record, in pages of any size and in both directions', async () => {
    const { site, chat } = await afterWork();
    await chat.room.close();
    const room = await site.open();
    const stored = await site.records();

    for (const direction of ['older', 'newer'] as const) {
      for (const limit of [1, 7, 500]) {
        const filter = { withBookkeeping: true };
        const items = await readTimeline(room, { direction, limit, filter });
        expect(items.map(({ hash }) => hash)).toEqual(stored.map(({ hash }) => hash));
        expect(items.map(({ causes }) => causes.map(({ hash }) => hash).sort())).toEqual(
          stored.map(({ caused_by }) => caused_by),
        );
      }
    }
  });

  test('is empty in a new room', async () => {
    const room = await new Site().open();
    const page = await room.run({ type: 'timelinePage', direction: 'older', limit: 10 });
    expect(page).toEqual({ items: [], hasMore: false });
  });

  test('names a cause that is far outside the page', async () => {
    const room = await roomWith((script) => script.turn('Go', ...Array<string>(3).fill('on ')));
    const { items } = await room.run({ type: 'timelinePage', direction: 'older', limit: 1 });
    const [, reply] = await readTimeline(room);
    expect(items[0].causes).toEqual([
      { hash: reply.hash, time: reply.time, actor: reply.actor, isBackground: false },
    ]);
  });

  test('tells a reply again in the page that adds to it', async () => {
    const room = await roomWith((script) => script.turn('Go', 'One ', 'two'));
    const [, { time, hash }] = await readTimeline(room);
    const from = { time, hash };
    const { items } = await room.run({ type: 'timelinePage', direction: 'newer', from, limit: 9 });
    expect(items.map(lineOf)).toEqual(['Ada > One two', 'Ada ends its turn']);
  });
});

describe('a filter', () => {
  test('by kind, by file and by both', async () => {
    const { site, lines } = await afterWork();
    expect(await lines({ kind: 'permission' })).toEqual([
      'Owner allows Edit(notes.txt) in the panel',
    ]);
    expect(await lines({ file: './NOTES' })).toHaveLength(4);
    expect(await lines({ file: site.file('notes.txt') })).toHaveLength(4);
    expect(await lines({ file: 'notes', kind: 'file' })).toEqual([
      'scripted writes notes.txt (1 line)',
    ]);
    expect(await lines({ file: 'other.txt' })).toEqual([]);
  });

  test('by agent has its conversations and edits, and nothing of another agent', async () => {
    const { chat, lines } = await afterWork();
    const details = { name: 'Bob', type: 'scripted' };
    const { agent } = await chat.room.run({ type: 'addAgent', details });
    const { scope } = await chat.room.run({ type: 'newConversation', agent });
    await (await Chat.watch(chat.room, scope)).ask('say Hi');
    const first = viewOf(chat.room).agents.find(({ id }) => id !== agent);

    expect(await lines({ agent })).toEqual(['Owner > say Hi', 'Bob > Hi', 'Bob ends its turn']);
    expect(await lines({ agent: first.id })).toHaveLength(7);
    expect(await lines({ agent: 'owner' })).toHaveLength(3);
    const { participants } = await chat.room.run({ type: 'timelineParticipants' });
    expect(participants.map(({ name }) => name)).toEqual(['Owner', 'Quipu', 'scripted', 'Bob']);
  });

  test('by text finds a word that segments cut in two, and shows it in a long reply', async () => {
    const padding = 'words and '.repeat(100);
    const room = await roomWith((script) => script.turn('Go', `${padding}a rhino`, 'ceros (1+1)'));

    for (const text of ['RHINOCEROS', '(1+1)']) {
      const found = await readTimeline(room, { filter: { text } });
      expect(found).toMatchObject([{ quote: expect.stringMatching(/^….*rhinoceros \(1\+1\)$/) }]);
    }
  });

  test('by text finds what the owner’s own command has printed', async () => {
    const { room, scope } = await new Site().chat();
    await room.run({ type: 'runShell', scope, command: 'echo rhino$((1+1))' });

    await expect
      .poll(() => readTimeline(room, { filter: { text: 'rhino2' } }))
      .toMatchObject([{ verb: 'shell.printed', quote: 'rhino2' }]);
    expect(await readTimeline(room)).not.toContainEqual(
      expect.objectContaining({ verb: 'shell.printed' }),
    );
  });

  test('by text finds bookkeeping by its hash or its verb', async () => {
    const { site, lines } = await afterWork();
    const { hash } = (await site.records()).find(({ verb }) => verb === 'turn.prompted');
    expect(await lines({ text: hash.slice(0, 10) })).toEqual(['Quipu prompts the agent']);
    expect(await lines({ text: 'turn.prompted' })).toEqual(['Quipu prompts the agent']);
  });

  test('that matches little looks at a bounded slice, and says where to go on', async () => {
    const room = await roomWith((script) => {
      // The index cannot place a word that Quipu's own sentences use too.
      script.turn('The checkpoint', 'Found');
      for (let turn = 0; turn < MOST_EXAMINED / 4; turn++) {
        script.turn('Hay', 'More hay');
      }
    });
    const request = { direction: 'older', filter: { text: 'checkpoint' }, limit: 50 } as const;

    const first = await room.run({ type: 'timelinePage', ...request });
    const from = first.examined.first;
    const second = await room.run({ type: 'timelinePage', ...request, from });

    expect(first).toMatchObject({ items: [], hasMore: true, examined: { count: MOST_EXAMINED } });
    expect(second).toMatchObject({ items: [{ quote: 'The checkpoint' }], hasMore: false });
  });
});

describe('a client in another process', () => {
  test('hears where the ledger has changed, and reads on from there', async () => {
    const site = new Site();
    const holder = await site.join();
    const client = await site.join();
    const chat = await Chat.begin(holder);
    const heard: Position[] = [];
    client.watchRecords((since) => heard.push(since));

    await chat.ask('say Hello');
    const from = { time: (await until(() => heard[0])).time, hash: '' };
    const { items } = await client.run({
      type: 'timelinePage',
      direction: 'newer',
      from,
      limit: 9,
    });

    expect(items.map(lineOf)).toEqual([
      'Owner > say Hello',
      'scripted > Hello',
      'scripted ends its turn',
    ]);
  });

  test('cannot ask for everything at once', async () => {
    const site = new Site();
    await site.join();
    const client = await site.join();
    const page = client.run({ type: 'timelinePage', direction: 'older', limit: 100_000 });
    await expect(page).rejects.toThrow(/limit/);
  });
});
