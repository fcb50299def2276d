import type { Answer, ConversationRequest, HostMessage, PanelMessage, Shortcut } from '../protocol';
import { askHost, postToHost, takeReply } from './editor';

/** What the host says unasked. */
export type News = Exclude<HostMessage, { type: 'answer' | 'refusal' | 'headStart' }>;

let hasHeadStart = false;

export function connect(onNews: (news: News) => void): void {
  function take(message: HostMessage): void {
    switch (message.type) {
      case 'answer':
      case 'refusal':
        takeReply(message);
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
  postToHost(message);
}

export function runShortcut(shortcut: Shortcut): void {
  post({ type: 'shortcut', shortcut });
}

/** Rejects with a message that is fit to show. */
export async function ask<Request extends ConversationRequest>(
  request: Request,
): Promise<Answer<Request['type']>> {
  return (await askHost(request)) as Answer<Request['type']>;
}
