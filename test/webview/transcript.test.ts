import fc from 'fast-check';
import { expect, test } from 'vitest';
import type { Row } from '../../src/ledger/folds/rows';
import { applyChanges, type TranscriptChange } from '../../src/room/views';
import { Announcements } from '../../src/webview/list/announcements';
import { Items } from '../../src/webview/list/items';
import { withChanges, withEarlierPage, type Transcript } from '../../src/webview/state/transcript';

const scope = 'scope';
const NO_REQUESTS = { approvals: [], questions: [] };

function reply(id: string, time: number, text = id): Row {
  return { kind: 'reply', id, position: { time, hash: id }, text };
}

function ending(id: string, time: number, outcome: 'replied' | 'failed', detail?: string): Row {
  return { kind: 'ending', id, position: { time, hash: id }, turn: id, outcome, detail };
}

function opened(rows: Row[], hasEarlier = false): Transcript {
  return withChanges(undefined, scope, [{ type: 'reset', rows, hasEarlier }]);
}

test('changes give the rows that the room would give', () => {
  const id = fc.constantFrom(...'abcdefgh');
  const change: fc.Arbitrary<TranscriptChange> = fc.oneof(
    fc
      .tuple(id, fc.nat(5))
      .map(([name, time]) => ({ type: 'row' as const, row: reply(name, time) })),
    fc.record({ type: fc.constant('text' as const), id, text: fc.string() }),
  );
  fc.assert(
    fc.property(fc.array(fc.array(change)), (batches) => {
      const { rows } = batches.reduce((last, batch) => withChanges(last, scope, batch), opened([]));
      expect(rows).toEqual(batches.reduce(applyChanges, []));
    }),
  );
});

test('rows that did not change keep their identity, and so do their items', () => {
  const before = opened([reply('a', 1), reply('b', 2)]);
  const after = withChanges(before, scope, [{ type: 'text', id: 'b', text: '!' }]);
  const items = new Items();
  expect(after.rows[0]).toBe(before.rows[0]);
  expect(items.of(after, NO_REQUESTS)[0]).toBe(items.of(before, NO_REQUESTS)[0]);
});

test('a changed row from an unloaded page shows once its page is there', () => {
  const keys = (transcript: Transcript): string[] =>
    new Items().of(transcript, NO_REQUESTS).map(({ key }) => key);
  const change: TranscriptChange = { type: 'row', row: reply('a', 1, 'newer') };
  const gapped = withChanges(opened([reply('c', 3)], true), scope, [change]);
  expect(keys(gapped)).toEqual(['c', 'status']);

  const page = { rows: [reply('a', 1, 'older'), reply('b', 2)], hasEarlier: false };
  const whole = withEarlierPage(gapped, page);
  expect(keys(whole)).toEqual(['a', 'b', 'c', 'status']);
  expect(whole.rows[0]).toMatchObject({ text: 'newer' });
});

test('an open question from an unloaded page is pinned at the end', () => {
  const position = { time: 1, hash: 'q' };
  const asked = { id: 'q', position, scope, message: 'Which?', fields: [] };
  const questions = [{ kind: 'question' as const, status: 'open' as const, ...asked }];
  const items = new Items().of(opened([reply('c', 3)], true), { approvals: [], questions });
  expect(items).toMatchObject([{ key: 'c' }, { key: 'q', isPinned: true }, { key: 'status' }]);
});

test('an ending is announced once, and history never', () => {
  const facts = { agentName: 'Ada', folder: '/project', conflicts: [], ...NO_REQUESTS };
  const announcements = new Announcements();
  const rows = [reply('old', 3), ending('end', 4, 'replied'), reply('preview', 2 ** 52)];
  expect(announcements.next(facts, rows)).toEqual([]);

  rows.unshift(ending('paged in', 1, 'failed'));
  rows.pop();
  rows.push(reply('new', 5, '## Done\nSee **this**:\n```js\nx\n```'), ending('e', 6, 'replied'));
  expect(announcements.next(facts, rows)).toEqual(['Ada replied: Done See this: Code block.']);
  expect(announcements.next(facts, rows)).toEqual([]);

  rows.push(ending('f', 7, 'failed', 'No credit.'));
  expect(announcements.next(facts, rows)).toEqual(['Ada failed. No credit.']);
});
