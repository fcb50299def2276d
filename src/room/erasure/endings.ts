import type { Cuts } from '../../ledger/erasing/cuts';
import { BY_OWNER } from '../authors';
import { revokeRule } from '../permissions/remembering';
import type { WholeRoom } from '../whole-room';
import type { Ending } from './views';

export type DueEnding = Ending & { end: () => Promise<void> };

/** What still waits, runs or holds by the words of a record that is to be erased. */
export function endingsFor(room: WholeRoom, cuts: Cuts): DueEnding[] {
  const artifacts = new Set([...cuts.values()].map(({ entry }) => entry.target.artifact));
  return [...artifacts].flatMap((id) => endingOf(room, id) ?? []);
}

function endingOf(room: WholeRoom, id: string): DueEnding | undefined {
  const { ledger, state, conversations, shells, watches } = room;
  const turn = state.openTurns.get(id);
  if (turn && !turn.prompt) {
    // If its turn has begun meanwhile, the next look finds that its agent has seen it.
    const end = (): Promise<void> =>
      conversations
        .get(turn.scope)
        .changeQueued(id, undefined)
        .catch(() => undefined);
    return { kind: 'message', id, end };
  }
  const shell = state.openShells.get(id);
  if (shell) {
    return { kind: 'shell', id, end: () => shells.discard(shell.scope, id) };
  }
  if (state.remembered.has(id)) {
    return { kind: 'rule', id, end: () => revokeRule(ledger, state, id) };
  }
  const watch = watches.book.all.find((each) => each.id === id);
  return (
    watch && {
      kind: 'watch',
      id,
      end: () => watches.cancel([watch], { reason: 'cancelled' }, BY_OWNER),
    }
  );
}
