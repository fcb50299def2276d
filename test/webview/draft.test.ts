import { expect, test, vi } from 'vitest';
import type { DraftAttachment } from '../../src/ledger/attachment';
import type { HostMessage, PanelMessage } from '../../src/webview/protocol';
import type { SavedDraft } from '../../src/webview/protocol/writing';

// The test plays the extension host, at the edge where VS Code would carry the messages.
const posted: PanelMessage[] = [];
const page = new EventTarget();
vi.stubGlobal('window', page);
vi.stubGlobal('acquireVsCodeApi', () => ({
  postMessage: posted.push.bind(posted),
  getState: () => undefined,
}));
const { connect } = await import('../../src/webview/state/host');
const { draftOf } = await import('../../src/webview/state/draft');
connect(() => undefined);

const FILE: DraftAttachment = { kind: 'file', path: '/project/a.ts' };
const FOLDER: DraftAttachment = { kind: 'folder', path: '/project/src' };

test('a message stays saved until the room has it', async () => {
  const draft = draftOf('accepted');
  draft.receive({ text: 'first', attachments: [FILE] });
  const sending = draft.send();
  draft.edit('second');
  draft.attach(FOLDER);
  expect(saved('accepted')).toEqual({ text: 'first\nsecond', attachments: [FILE, FOLDER] });

  deliver({ type: 'answer', id: lastId('send'), answer: { turn: 'turn' } });
  await sending;
  expect(saved('accepted')).toEqual({ text: 'second', attachments: [FOLDER] });
  expect(draft.text.get()).toBe('second');
});

test('a refused message comes back ahead of what was added since', async () => {
  const draft = draftOf('refused');
  draft.receive({ text: 'first', attachments: [FILE] });
  const sending = draft.send();
  draft.edit('second');
  draft.attach(FOLDER);

  deliver({ type: 'refusal', id: lastId('send'), message: 'The disk is full.' });
  await expect(sending).rejects.toThrow('The disk is full.');
  const whole = { text: 'first\nsecond', attachments: [FILE, FOLDER] };
  expect(saved('refused')).toEqual(whole);
  expect({ text: draft.text.get(), attachments: draft.attachments.get() }).toEqual(whole);
});

test('an older text from elsewhere does not undo typing', async () => {
  const draft = draftOf('shared');
  draft.edit('typed here');
  draft.receive({ text: 'older', attachments: [FILE] });
  expect([draft.text.get(), draft.attachments.get()]).toEqual(['typed here', [FILE]]);

  deliver({ type: 'answer', id: lastId('saveDraft'), answer: undefined });
  await vi.waitFor(() => {
    draft.receive({ text: 'newer' });
    expect(draft.text.get()).toBe('newer');
  });
});

test('the same thing is attached once, and a key press saves the text alone', () => {
  const draft = draftOf('typing');
  draft.attach(FILE);
  draft.attach({ ...FILE });
  draft.edit('a');
  expect(draft.attachments.get()).toEqual([FILE]);
  expect(requests().at(-1)?.request).toEqual({ type: 'saveDraft', scope: 'typing', text: 'a' });
});

function requests() {
  return posted.filter((each) => each.type === 'request');
}

function lastId(type: string): number {
  return requests().findLast(({ request }) => request.type === type)?.id ?? 0;
}

function saved(scope: string): Partial<SavedDraft> {
  const draft: Partial<SavedDraft> = {};
  for (const { request } of requests()) {
    if (request.type === 'saveDraft' && request.scope === scope) {
      draft.text = request.text ?? draft.text;
      draft.attachments = request.attachments ?? draft.attachments;
    }
  }
  return draft;
}

function deliver(data: HostMessage): void {
  page.dispatchEvent(new MessageEvent('message', { data: [data] }));
}
