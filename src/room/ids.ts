import { randomBytes } from 'node:crypto';

/** Random, so that a message typed twice makes two records and no two machines pick one name. */
export function newId(): string {
  return randomBytes(8).toString('hex');
}

export function newTurnId(): string {
  return `turn:${newId()}`;
}

/** The artifact of something that belongs to a turn, such as `call:<turn>/3`. */
export function partOf(
  turn: string,
  kind: 'session' | 'plan' | 'usage' | 'text' | 'call' | 'question',
  n?: number,
): string {
  const artifact = turn.replace(/^turn/, kind);
  return n === undefined ? artifact : `${artifact}/${n}`;
}
