import { isRewound, rewoundAt, type Frontier } from '../../ledger/folds/frontier';
import { compare, type Position } from '../../ledger/folds/order';
import { scan } from '../../ledger/reader';
import { understand, type Entry } from '../../ledger/record';
import type { Store } from '../../ledger/store';
import type { Verb } from '../../ledger/verbs';
import type { RewindPreview } from './views';

/** What an agent can remember. A rewind that passes only other records would change nothing. */
const STORY_VERBS: Verb[] = [
  'turn.prompted',
  'turn.said',
  'turn.ended',
  'tool.requested',
  'shell.started',
  'row.inherited',
];

export type Movement = Pick<
  RewindPreview,
  'forgottenTurns' | 'restoredTurns' | 'movesConversation'
>;

export const STANDSTILL: Movement = {
  forgottenTurns: 0,
  restoredTurns: 0,
  movesConversation: false,
};

/** What would leave a conversation, and come back to it, if it were rewound to a record. */
export async function movementTo(
  store: Store,
  scope: string,
  now: Frontier,
  to: Position,
): Promise<Movement> {
  const then = { rewound: rewoundAt(now.rewinds, to) };
  // Before the point where the two paths fork, they agree.
  const spans = [...now.rewound, ...then.rewound];
  const unshared = spans.filter(
    (span) => spans.filter(({ before }) => before.hash === span.before.hash).length === 1,
  );
  const [fork] = [to, ...unshared.map(({ after }) => after)].sort(compare);

  const forgotten = new Set<string | undefined>();
  const restored = new Set<string | undefined>();
  for await (const entry of scan(store, { channel: scope, verbs: STORY_VERBS, after: fork })) {
    const isLive = !isRewound(now, entry);
    const willBeLive = compare(entry, to) <= 0 && !isRewound(then, entry);
    if (isLive !== willBeLive) {
      (isLive ? forgotten : restored).add(turnOf(entry));
    }
  }
  return {
    forgottenTurns: [...forgotten].filter(Boolean).length,
    restoredTurns: [...restored].filter(Boolean).length,
    movesConversation: forgotten.size + restored.size > 0,
  };
}

/** A name for the turn that a record counts towards, if any. Inherited turns are only rows. */
function turnOf(entry: Entry): string | undefined {
  const { verb, target } = entry;
  if (verb === 'row.inherited') {
    const record = understand(entry);
    const isMessage = record?.verb === verb && record.patch.row.kind === 'message';
    return isMessage ? target.artifact : undefined;
  }
  // A message that was never sent has an end too.
  const isOfTurn = verb !== 'shell.started' && verb !== 'turn.ended';
  return isOfTurn ? /:([^/]+)/.exec(target.artifact)?.[1] : undefined;
}
