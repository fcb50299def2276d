import { randomBytes } from 'node:crypto';
import type { Source } from '../ledger/discord-patches';
import { sha256 } from '../ledger/hash';
import { SEAL_DIGITS, sealed } from '../ledger/members/roots';

const ID_BYTES = 8;

/** Random, so that a message typed twice makes two records and no two machines pick one name. */
export function newId(): string {
  return randomBytes(ID_BYTES).toString('hex');
}

/** For what a home hosts. In a shared room, the seal keeps any other from claiming it. */
export function newIdOf(home: string): string {
  return sealedBy(home, newId());
}

export function newTurnId(home: string): string {
  return `turn:${newIdOf(home)}`;
}

/** The turn that a message from elsewhere opens in a conversation, however often it arrives. */
export function turnIdOf(
  home: string,
  scope: string,
  source: Pick<Source, 'channelId' | 'messageId'>,
): string {
  return `turn:${idFrom(home, scope, source.channelId, source.messageId)}`;
}

/** Like `newIdOf`, but the same for the same parts, so that what is asked for twice is made once. */
export function idFrom(home: string, ...parts: string[]): string {
  return sealedBy(home, sha256(JSON.stringify([home, ...parts])).slice(0, ID_BYTES * 2));
}

function sealedBy(home: string, id: string): string {
  return sealed(id.slice(0, -SEAL_DIGITS), home);
}
