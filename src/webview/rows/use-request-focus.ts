import { useEffect, useRef, type RefObject } from 'react';
import { focusStore } from '../state/panel';
import { useStore } from '../state/store';

/**
 * Focuses a request's card when the user asks to see it. The card takes the focus and not a
 * button, so that a stray key decides nothing.
 */
export function useRequestFocus(id: string): RefObject<HTMLElement | null> {
  const card = useRef<HTMLElement>(null);
  const focus = useStore(focusStore);
  useEffect(() => {
    if (focus?.kind === 'approval' && focus.approval === id) {
      card.current?.focus();
      focusStore.set(undefined);
    }
  }, [focus, id]);
  return card;
}
