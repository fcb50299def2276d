/** Discord's sizes. It counts characters, so a string's `length` is never too low a measure. */
export const LIMITS = {
  content: 2000,
  embeds: 10,
  embedDescription: 4096,
  /** All the text of one message's embeds. */
  embedTotal: 6000,
  rows: 5,
  buttonsInRow: 5,
  buttonLabel: 80,
  customId: 100,
  threadName: 100,
  modalTitle: 45,
  modalInput: 4000,
  nonce: 25,
} as const;
