import { deferred, type Deferred } from '../../common/deferred';
import type { Answer, ConversationRequest, HostMessage, PanelMessage, Shortcut } from '../protocol';

/** What the host says unasked. */
export type News = Exclude<HostMessage, { type: 'answer' | 'refusal' | 'headStart' }>;

const host = acquireVsCodeApi();
const unanswered = new Map<number, Deferred<unknown>>();
let lastId = 0;
let hasHeadStart = false;

export function connect(onNews: (news: News) => void): void {
  function take(message: HostMessage): void {
    switch (message.type) {
      case 'answer':
        unanswered.get(message.id)?.resolve(message.answer);
        break;
      case 'refusal':
        unanswered.get(message.id)?.reject(new Error(message.message));
        break;
      case 'headStart':
        hasHeadStart = true;
        break;
      default:
        onNews(message);
    }
  }

  window.addEventListener('message', ({ data: parcel }: MessageEvent<HostMessage[]>) => {
    if (hasHeadStart && parcel[0]?.type === 'headStart') {
      return;
    }
    if (parcel.some(({ type }) => type === 'transcript')) {
      post({ type: 'received' });
    }
    parcel.forEach(take);
  });
  post({ type: 'ready' });
}

export function post(message: PanelMessage): void {
  host.postMessage(message);
}

export function runShortcut(shortcut: Shortcut): void {
  post({ type: 'shortcut', shortcut });
}

/** What the editor keeps for this page across reloads. An older version may have written it. */
export function savedState(): Record<string, unknown> {
  const state = host.getState();
  return typeof state === 'object' && state !== null ? { ...state } : {};
}

/** Replaces the keys of `patch`, and leaves the others as they are. */
export function saveState(patch: Record<string, unknown>): void {
  host.setState({ ...savedState(), ...patch });
}

/** Rejects with a message that is fit to show. */
export async function ask<Request extends ConversationRequest>(
  request: Request,
): Promise<Answer<Request['type']>> {
  const id = ++lastId;
  const answer = deferred<unknown>();
  unanswered.set(id, answer);
  post({ type: 'request', id, request });
  try {
    return (await answer.promise) as Answer<Request['type']>;
  } finally {
    unanswered.delete(id);
  }
}
