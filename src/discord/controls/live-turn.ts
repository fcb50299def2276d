import { isRewound, type Frontier } from '../../ledger/folds/frontier';
import { positionOf, type Position } from '../../ledger/folds/order';
import type { TurnState } from '../../ledger/folds/turn';
import type { Ledger } from '../../ledger/ledger';
import { newestFirst } from '../../ledger/pages';
import { readFrontier } from '../../ledger/read-frontier';
import { scan } from '../../ledger/reader';
import { originOf } from '../mirror/origin';
import { readTurn } from '../mirror/turn-reader';

/** The turn, or the one that has taken its place. Throws if it is rewound and none has. */
export async function liveTurn(ledger: Ledger, scope: string, id: string): Promise<TurnState> {
  const turn = await readTurn(ledger, id);
  const opening = turn?.prompt ?? turn?.message;
  if (!turn || !opening || turn.end?.verb === 'message.dropped') {
    throw new Error('That message never reached the agent.');
  }
  const frontier = await readFrontier(ledger.store, scope);
  const standing = isRewound(frontier, opening) ? undefined : turn;
  if (standing && !isUnsent(turn)) {
    return standing;
  }
  const live = (await rerunOf(ledger, turn, { frontier, after: positionOf(opening) })) ?? standing;
  if (!live) {
    throw new Error('That turn is already rewound.');
  }
  return live;
}

/** It ended while its message was still queued. */
export function isUnsent({ prompt, end }: TurnState): boolean {
  return !prompt && end !== undefined;
}

/** Throws if the conversation has no live turn. */
export async function latestTurn(ledger: Ledger, scope: string): Promise<TurnState> {
  for await (const row of newestFirst(ledger.store, scope)) {
    if (row.kind === 'ending' && !row.isRewound) {
      return liveTurn(ledger, scope, row.turn);
    }
  }
  throw new Error('No turn has ended here yet.');
}

async function rerunOf(
  ledger: Ledger,
  earlier: TurnState,
  { frontier, after }: { frontier: Frontier; after: Position },
): Promise<TurnState | undefined> {
  const { store, home } = ledger;
  const origin = await originOf(ledger, earlier);
  const prompts = { home, channel: earlier.scope, verbs: ['turn.prompted'], after };
  for await (const prompt of scan(store, prompts)) {
    if (isRewound(frontier, prompt)) {
      continue;
    }
    const turn = await readTurn(ledger, prompt.target.artifact);
    if (turn && (await originOf(ledger, turn)).turn.id === origin.turn.id) {
      return turn;
    }
    // A retry is the first turn after its rewind. What was never sent may be sent at any time.
    if (!isUnsent(earlier)) {
      break;
    }
  }
  return undefined;
}
