import { messageOf } from '../../common/errors';
import type { ConversationRequest, FocusTarget, Screen } from '../protocol';
import { draftOf } from './draft';
import { ask, type News } from './host';
import { Store } from './store';
import { withChanges, type Transcript } from './transcript';

export const screenStore = new Store<Screen>({ kind: 'opening' });
export const transcriptStore = new Store<Transcript | undefined>(undefined);
/** Where the keyboard should go. The element that takes it clears this. */
export const focusStore = new Store<FocusTarget | undefined>(undefined);
/** Why the user's last action failed. */
export const errorStore = new Store<string | undefined>(undefined);

export function receive(news: News): void {
  switch (news.type) {
    case 'screen':
      screenStore.set(news.screen);
      break;
    case 'draft':
      draftOf(news.scope).receive(news.draft);
      errorStore.set(undefined);
      break;
    case 'transcript':
      transcriptStore.setByFrame(withChanges(transcriptStore.get(), news.scope, news.changes));
      break;
    case 'focus':
      focusStore.set(news.target);
      break;
  }
}

/** Follows an action of the user's, and shows its failure. */
export function attempt(action: Promise<unknown>): void {
  errorStore.set(undefined);
  action.catch((error: unknown) => errorStore.set(messageOf(error)));
}

export function request(message: ConversationRequest): void {
  attempt(ask(message));
}
