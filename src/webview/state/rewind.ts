import { useSyncExternalStore } from 'react';
import type { Wish } from '../protocol/rewind';
import { ask } from './host';
import { focusStore, screenStore } from './panel';

/** Answers whether it was done. The conversation then goes on at its end, and so does the reader. */
export async function goBack(scope: string, wish: Wish): Promise<boolean> {
  const { isDone } = await ask({ type: 'goBack', scope, wish });
  const screen = screenStore.get();
  if (isDone && screen.kind === 'conversation' && screen.conversation.scope === scope) {
    focusStore.set({ kind: 'composer', hasSent: true });
  }
  return isDone;
}

/** Only this one fact is selected, so that a running turn renders no row's actions again. */
export function useCanRewind(): boolean {
  return useSyncExternalStore(screenStore.subscribe, () => {
    const screen = screenStore.get();
    return screen.kind === 'conversation' && screen.canRewind;
  });
}
