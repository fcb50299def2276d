// What every page has of the editor: a way to its extension host, and a state that outlives it.
import { deferred, type Deferred } from '../../common/deferred';
import type { Reply } from '../protocol/reply';

const editor = acquireVsCodeApi();
const unanswered = new Map<number, Deferred<unknown>>();
let lastId = 0;

export function postToHost(message: object): void {
  editor.postMessage(message);
}

/** Rejects with a message that is fit to show. */
export function askHost(request: object): Promise<unknown> {
  const id = ++lastId;
  const answer = deferred<unknown>();
  unanswered.set(id, answer);
  postToHost({ type: 'request', id, request });
  return answer.promise;
}

export function takeReply(reply: Reply): void {
  const answer = unanswered.get(reply.id);
  unanswered.delete(reply.id);
  if (reply.type === 'answer') {
    answer?.resolve(reply.answer);
  } else {
    answer?.reject(new Error(reply.message));
  }
}

/** What the editor keeps for this page across reloads. An older version may have written it. */
export function savedState(): Record<string, unknown> {
  const state = editor.getState();
  return typeof state === 'object' && state !== null ? { ...state } : {};
}

/** Replaces the keys of `patch`, and leaves the others as they are. */
export function saveState(patch: object): void {
  editor.setState({ ...savedState(), ...patch });
}
