import { compare, type Position } from '../ledger/folds/order';
import type { TurnState } from '../ledger/folds/turn';
import { previewOf } from '../ledger/folds/turn-rows';
import type { QueuedMessage } from './views';

/** A message with nothing to wait for is about to be prompted, and does not count as queued. */
export function queueOf(turns: TurnState[], isHeld: boolean): QueuedMessage[] {
  const unprompted = turns
    .flatMap((turn) => (turn.message && !turn.prompt ? { turn, position: turn.message } : []))
    .sort(byPosition);
  const isBusy = isHeld || unprompted.length < turns.length;
  return unprompted
    .slice(isBusy ? 0 : 1)
    .map(({ turn: { id, text, attachments }, position: message }) => ({
      turn: id,
      text,
      attachments: attachments.map(previewOf),
      speaker: message.patch.speaker,
      source: message.patch.source,
    }));
}

export function byPosition(a: { position: Position }, b: { position: Position }): number {
  return compare(a.position, b.position);
}
