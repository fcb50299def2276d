import { isRewound, type Frontier } from '../../ledger/folds/frontier';
import { positionOf, type Position } from '../../ledger/folds/order';
import type { TurnState } from '../../ledger/folds/turn';
import type { Ledger } from '../../ledger/ledger';
import { newestFirst } from '../../ledger/pages';
import { readFrontier } from '../../ledger/read-frontier';
import { scan } from '../../ledger/reader';
import { originOf } from '../mirror/origin';
import { readTurn } from '../mirror/turn-reader';

/** The turn, or if a retry has rewound it, the one that has taken its place. Throws if none has. */
export async function liveTurn(ledger: Ledger, scope: string, id: string): Promise<TurnState> {
  const turn = await readTurn(ledger, id);
  const opening = turn?.prompt ?? turn?.message;
  if (!turn || !opening || turn.end?.verb === 'message.dropped') {
    throw new Error('That message never reached the agent.');
  }
  const frontier = await readFrontier(ledger.store, scope);
  const live = isRewound(frontier, opening)
    ? await rerunOf(ledger, turn, { frontier, after: positionOf(opening) })
    : turn;
  if (!live) {
    throw new Error('That turn is already rewound.');
  }
  return live;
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
  rewound: TurnState,
  { frontier, after }: { frontier: Frontier; after: Position },
): Promise<TurnState | undefined> {
  const { store, home } = ledger;
  const origin = await originOf(ledger, rewound);
  const prompts = { home, channel: rewound.scope, verbs: ['turn.prompted'], after };
  for await (const prompt of scan(store, prompts)) {
    if (!isRewound(frontier, prompt)) {
      // A turn that runs again is the first after its rewind.
      const turn = await readTurn(ledger, prompt.target.artifact);
      return turn && (await originOf(ledger, turn)).turn.id === origin.turn.id ? turn : undefined;
    }
  }
  return undefined;
}
