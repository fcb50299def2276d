import type { Ledger } from '../../ledger/ledger';
import type { Posted } from '../delivery/contract';
import { replyOf } from './render/words';
import { readRows, readTurn } from './turn-reader';

/** All that the agent said in a turn, in its own Markdown and without our footer. It may be empty. */
export async function readReply(ledger: Ledger, id: string): Promise<string> {
  const turn = await readTurn(ledger, id);
  return turn ? replyOf(await readRows(ledger, turn)) : '';
}

/** Whether a post is a reply, or the last part of one. */
export function endsReply({ subject }: Pick<Posted, 'subject'>): boolean {
  return subject.kind === 'reply' && subject.isLast === true;
}
