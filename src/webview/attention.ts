import { post } from './state/host';

const FIRST = { capture: true, once: true };

/** The editor does not tell an extension which of its panels has the keyboard, or is worked in. */
export function reportAttention(): void {
  window.addEventListener('focus', () => {
    post({ type: 'focused' });
    // The press of a click has come before the focus.
    window.addEventListener('pointerup', reportUse, FIRST);
    window.addEventListener('keydown', reportUse, FIRST);
  });
}

function reportUse(): void {
  post({ type: 'used' });
}
