import type {
  Board,
  CardRequest,
  DashboardHostMessage,
  DashboardMessage,
} from '../protocol/dashboard';
import { Store } from '../state/store';

const host = acquireVsCodeApi();
const unanswered = new Map<number, (failure: string | undefined) => void>();
let lastId = 0;

export const boardStore = new Store<Board | undefined>(undefined);

export function connect(): void {
  window.addEventListener('message', ({ data: message }: MessageEvent<DashboardHostMessage>) => {
    switch (message.type) {
      case 'board':
        boardStore.set(message.board);
        break;
      case 'answer':
        unanswered.get(message.id)?.(message.failure);
        unanswered.delete(message.id);
        break;
    }
  });
  post({ type: 'ready' });
}

export function post(message: DashboardMessage): void {
  host.postMessage(message);
}

/** Answers with why it failed, if it did. */
export function attempt(request: CardRequest): Promise<string | undefined> {
  const id = ++lastId;
  post({ type: 'request', id, request });
  return new Promise((resolve) => unanswered.set(id, resolve));
}

/** A text that the editor keeps for this page across reloads. */
export function recall(key: string): string {
  const text = savedState()[key];
  return typeof text === 'string' ? text : '';
}

export function keep(key: string, text: string): void {
  host.setState({ ...savedState(), [key]: text === '' ? undefined : text });
}

function savedState(): Record<string, unknown> {
  const state = host.getState();
  return typeof state === 'object' && state !== null ? { ...state } : {};
}
