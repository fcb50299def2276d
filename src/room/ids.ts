import { randomBytes } from 'node:crypto';

/** Random, so that a message typed twice makes two records and no two machines pick one name. */
export function newId(): string {
  return randomBytes(8).toString('hex');
}

export function newTurnId(): string {
  return `turn:${newId()}`;
}
