import { useEffect, type RefObject } from 'react';
import { ask } from '../state/host';

/** Tells the editor whether the box has the focus, which its key bindings cannot see. */
export function useFocusReport(boxRef: RefObject<HTMLElement | null>, scope: string): void {
  useEffect(() => {
    const report = (isFocused: boolean): void =>
      void ask({ type: 'reportFocus', scope, isFocused });
    const listening = new AbortController();
    const { signal } = listening;
    boxRef.current?.addEventListener('focus', () => report(true), { signal });
    boxRef.current?.addEventListener('blur', () => report(false), { signal });
    return () => {
      listening.abort();
      report(false);
    };
  }, [boxRef, scope]);
}
