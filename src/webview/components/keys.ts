import type { KeyboardEvent } from 'react';

const IME_KEY_CODE = 229;

/** Whether an input method owns this key, such as the Enter that confirms a Japanese word. */
export function isComposing({ nativeEvent }: KeyboardEvent): boolean {
  // eslint-disable-next-line @typescript-eslint/no-deprecated -- Safari gives no other sign.
  return nativeEvent.isComposing || nativeEvent.keyCode === IME_KEY_CODE;
}
