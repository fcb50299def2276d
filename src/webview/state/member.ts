import { useSyncExternalStore } from 'react';
import { screenStore } from './panel';

/** The member on whose machine the conversation runs. Its rows name them where they would say "you". */
export function useMember(): string | undefined {
  return useSyncExternalStore(screenStore.subscribe, () => {
    const screen = screenStore.get();
    return screen.kind === 'conversation' ? screen.host?.name : undefined;
  });
}
