import { expect, test, vi } from 'vitest';
import type { HostMessage, PanelMessage } from '../../src/webview/protocol';

// The test plays the extension host, at the edge where VS Code would carry the messages.
const posted: PanelMessage[] = [];
const page = new EventTarget();
vi.stubGlobal('window', page);
vi.stubGlobal('acquireVsCodeApi', () => ({ postMessage: posted.push.bind(posted) }));
const { connect } = await import('../../src/webview/state/host');
const { draftOf } = await import('../../src/webview/state/draft');
connect(() => undefined);

const saved = (): string | undefined => posted.findLast((each) => each.type === 'draft')?.text;
const lastId = (): number => posted.findLast((each) => each.type === 'request')?.id ?? 0;
const deliver = (data: HostMessage): boolean =>
  page.dispatchEvent(new MessageEvent('message', { data }));

test('a message stays saved until the room has it', async () => {
  const draft = draftOf('accepted', 'first');
  const sending = draft.send();
  draft.edit('second');
  expect(saved()).toBe('first\nsecond');

  deliver({ type: 'answer', id: lastId(), answer: { turn: 'turn' } });
  await sending;
  expect([saved(), draft.text.get()]).toEqual(['second', 'second']);
});

test('a refused message comes back ahead of what was typed since', async () => {
  const draft = draftOf('refused', 'first');
  const sending = draft.send();
  draft.edit('second');

  deliver({ type: 'refusal', id: lastId(), message: 'The disk is full.' });
  await expect(sending).rejects.toThrow('The disk is full.');
  expect([saved(), draft.text.get()]).toEqual(['first\nsecond', 'first\nsecond']);
});
