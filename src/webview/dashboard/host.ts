import { messageOf } from '../../common/errors';
import type {
  Board,
  CardRequest,
  DashboardHostMessage,
  DashboardMessage,
} from '../protocol/dashboard';
import { askHost, postToHost, savedState, saveState, takeReply } from '../state/editor';
import { Store } from '../state/store';

export const boardStore = new Store<Board | undefined>(undefined);

export function connect(): void {
  window.addEventListener('message', ({ data: message }: MessageEvent<DashboardHostMessage>) => {
    switch (message.type) {
      case 'board':
        boardStore.set(message.board);
        break;
      case 'answer':
      case 'refusal':
        takeReply(message);
        break;
    }
  });
  post({ type: 'ready' });
}

export function post(message: DashboardMessage): void {
  postToHost(message);
}

/** Answers with why it failed, if it did. */
export function attempt(request: CardRequest): Promise<string | undefined> {
  return askHost(request).then(() => undefined, messageOf);
}

/** A text that the editor keeps for this page across reloads. */
export function recall(key: string): string {
  const text = savedState()[key];
  return typeof text === 'string' ? text : '';
}

export function keep(key: string, text: string): void {
  saveState({ [key]: text === '' ? undefined : text });
}
