/** The artifact of something that belongs to a turn, such as `call:<turn>/3`. */
export function partOf(
  turn: string,
  kind: 'session' | 'plan' | 'usage' | 'text' | 'call' | 'question',
  n?: number,
): string {
  const artifact = turn.replace(/^turn/, kind);
  return n === undefined ? artifact : `${artifact}/${n}`;
}

/** A row has such an id if it opens a turn of its own conversation, and is not just inherited. */
export function isTurn(id: string): boolean {
  return /^turn:[^/]+$/.test(id);
}

export function turnOfCall(call: string): string {
  return call.replace(/^call(.*)\/\d+$/, 'turn$1');
}
