import { compare, positionOf } from '../../ledger/folds/order';
import type { TurnState } from '../../ledger/folds/turn';
import { openingRow } from '../../ledger/folds/turn-rows';
import type { Ledger } from '../../ledger/ledger';
import { readLatest } from '../../ledger/reader';
import type { Interaction } from '../../ledger/record';
import type { Opening } from './render/words';
import { readTurn, turnOf } from './turn-reader';

/** The turn in which a message was first put to the agent in these words. */
export interface Origin {
  turn: TurnState;
  /** They are not the words that it was written with. */
  isEdited: boolean;
}

/** Follows retries, resends and resumed approvals back, so that all of them mark one message. */
export async function originOf(ledger: Ledger, latest: TurnState): Promise<Origin> {
  let turn = latest;
  for (;;) {
    const id = await (turn.message ? resentTurn(ledger, turn.message) : resumedTurn(ledger, turn));
    const earlier = id === undefined ? undefined : await readTurn(ledger, id);
    const isEdited = Boolean(turn.message && turn.text !== (earlier ?? turn.message.patch).text);
    if (!earlier || isEdited) {
      return { turn, isEdited };
    }
    turn = earlier;
  }
}

export function openingOf(turn: TurnState): Opening {
  const row = openingRow(turn);
  if (row?.kind !== 'message' && row?.kind !== 'notice') {
    throw new Error(`The turn "${turn.id}" has no opening.`);
  }
  return row;
}

/** Whether a rewind has brought the turn about. */
export async function followsRewind({ store }: Ledger, turn: TurnState): Promise<boolean> {
  const causes = await store.get(turn.message?.caused_by ?? []);
  const isRetry = turn.prompt?.patch.again?.after === 'retry';
  return isRetry || causes.some(({ verb }) => verb === 'frontier.rewind');
}

/** Any message names its conversation's last record. One that is sent again also names the first. */
async function resentTurn(ledger: Ledger, message: Interaction): Promise<string | undefined> {
  const causes = await ledger.store.get(message.caused_by);
  const [first, last] = causes.filter(({ channel }) => channel === message.channel).sort(compare);
  return last && first?.verb === 'channel.message' ? first.target.artifact : undefined;
}

async function resumedTurn(
  { store, home }: Ledger,
  { scope, prompt }: TurnState,
): Promise<string | undefined> {
  if (!prompt?.patch.again) {
    return undefined;
  }
  if (prompt.patch.again.after !== 'retry') {
    // The end of the earlier turn, or the answer to one of its calls.
    const [cause] = await store.get(prompt.caused_by);
    return cause && turnOf(cause.target.artifact);
  }
  const own = { home, channel: scope, before: positionOf(prompt) };
  const rewind = await readLatest(store, { ...own, verbs: ['frontier.rewind'] });
  if (rewind?.verb !== 'frontier.rewind') {
    return undefined;
  }
  const after = rewind.patch.to;
  const [rewound] = await store.query({ ...own, verbs: ['turn.prompted'], after, limit: 1 });
  return rewound?.target.artifact;
}
