/** Discord's sizes. It counts characters, so a string's `length` is never too low a measure. */
export const LIMITS = {
  content: 2000,
  rows: 5,
  buttonsInRow: 5,
  buttonLabel: 80,
  threadName: 100,
  modalTitle: 45,
  modalInput: 4000,
  nonce: 25,
} as const;
