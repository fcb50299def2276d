import { expect, test } from 'vitest';
import type { Hash } from '../../src/ledger/record';
import { OWNER } from '../../src/room/authors';
import type { TimelineFilter } from '../../src/room/timeline/commands';
import { Site } from '../support/room';
import { readTimeline, Script, writeLedger } from '../support/timeline';

test('a search skips what cannot match, and finds all that reading every record does', async () => {
  const site = new Site();
  let mail: Hash = '';
  await writeLedger(site, site.home, (ledger) => {
    const script = new Script(ledger);
    const hay = (): void => {
      for (let turn = 0; turn < 70; turn++) {
        script.turn('Hay', 'More hay');
      }
    };
    const call = { kind: 'read' as const, paths: ['/orchard/quince.md'] };
    script.add(Script.AGENT, 'call:1/1', { verb: 'tool.requested', patch: { call } });
    script.add(Script.AGENT, 'text:1/1', { verb: 'turn.said', patch: { offset: 0, text: 'Marm' } });
    const letter = { to: 'ada', content: 'Hello', hops: 0 };
    mail = script.add(OWNER, 'mail:1', { verb: 'mail.sent', patch: letter });
    const values = { isRipe: false };
    script.add(OWNER, 'question:1', { verb: 'question.answered', patch: { values } });
    const context = 'barrel 123456'.padStart(162, '-');
    script.add(OWNER, 'turn:cut', { verb: 'channel.message', patch: { text: 'Hay', context } });
    hay();
    const result = { status: 'completed' as const, output: 'Ripe pears, crate #17', diffs: [] };
    script.add(Script.AGENT, 'call:1/1', { verb: 'tool.executed', patch: result });
    script.add(Script.AGENT, 'text:1/1', {
      verb: 'turn.said',
      patch: { offset: 4, text: 'alade' },
    });
    hay();
    hay();
  });
  const room = await site.open();

  const filters: TimelineFilter[] = [
    ...['uince.m', 'marmalade', 'ripe pears', 'calls Read(/orchard', 'writes to Ada', 'Ada'],
    ...['crate #1', 'rate #17', mail.slice(0, 8), 'false', 'barrel 1234…'],
  ].map((text) => ({ text }));
  for (const filter of [...filters, { file: 'orchard/' }]) {
    // Only reading towards the older records uses the index.
    const all = await readTimeline(room, { filter, direction: 'newer' });
    expect(all, JSON.stringify(filter)).not.toEqual([]);
    expect(await readTimeline(room, { filter })).toEqual(all);
  }
  const request = { type: 'timelinePage', direction: 'older', limit: 50 } as const;
  for (const text of ['unheard of', 'crate #1:', 'quin.md']) {
    const inVain = await room.run({ ...request, filter: { text } });
    expect(inVain).toMatchObject({ items: [], hasMore: false, examined: { count: 125 } });
  }

  const find = async (text: string): Promise<string[]> =>
    (await room.run({ type: 'search', text, limit: 9 })).hits.map(({ id }) => id);
  expect(await find('marmalade')).toEqual(['text:1/1']);
  expect(await find('pears')).toEqual(['call:1/1']);
  expect(await find('unheard')).toEqual([]);
});
