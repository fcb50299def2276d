import { expect, test } from 'vitest';
import { Outbox } from '../../src/extension/panel/outbox';
import type { HostMessage } from '../../src/webview/protocol';

const FOCUS: HostMessage = { type: 'focus', target: { kind: 'find' } };

function batch(scope: string, ...texts: string[]): HostMessage {
  return {
    type: 'transcript',
    scope,
    changes: texts.map((text) => ({ type: 'text', id: 'r', text })),
  };
}

function makeOutbox(): { outbox: Outbox; sent: HostMessage[] } {
  const sent: HostMessage[] = [];
  return { outbox: new Outbox((parcel) => sent.push(...parcel)), sent };
}

test('only the first rows go before the page listens, and they go again when it does', () => {
  const { outbox, sent } = makeOutbox();
  outbox.post(FOCUS);
  expect(sent).toEqual([]);

  [batch('s', 'a'), batch('s', 'b')].forEach((message) => outbox.post(message));
  const headStart = [{ type: 'headStart' }, FOCUS, batch('s', 'a')];
  expect(sent.splice(0)).toEqual(headStart);

  outbox.open();
  expect(sent.splice(0)).toEqual([...headStart, batch('s', 'b')]);

  outbox.open();
  expect(sent).toEqual([]);
});

test('changes are joined while the page is behind, and no message overtakes them', () => {
  const { outbox, sent } = makeOutbox();
  outbox.open();
  ['a', 'b', 'c', 'd'].forEach((text) => outbox.post(batch('s', text)));
  expect(sent.splice(0)).toEqual([batch('s', 'a'), batch('s', 'b')]);

  outbox.acknowledge();
  outbox.post(batch('s', 'e'));
  expect(sent.splice(0)).toEqual([batch('s', 'c', 'd')]);

  outbox.post(FOCUS);
  expect(sent).toEqual([batch('s', 'e'), FOCUS]);
});

test('a page that was loaded anew owes no acknowledgement', () => {
  const { outbox, sent } = makeOutbox();
  outbox.open();
  ['a', 'b'].forEach((text) => outbox.post(batch('s', text)));
  outbox.open();
  outbox.post(batch('s', 'c'));
  expect(sent).toHaveLength(3);
});

test('what a message sets off travels with the start of the reply, or soon without it', async () => {
  const parcels: HostMessage[][] = [];
  const outbox = new Outbox((parcel) => parcels.push(parcel));
  outbox.open();

  outbox.holdForReply();
  [FOCUS, batch('s', 'a')].forEach((message) => outbox.post(message));
  expect(parcels.splice(0)).toEqual([[FOCUS, batch('s', 'a')]]);

  outbox.holdForReply();
  outbox.post(FOCUS);
  expect(parcels).toEqual([]);
  await expect.poll(() => parcels).toEqual([[FOCUS]]);
});
