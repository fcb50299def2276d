import { foldAll, groupByArtifact } from '../../ledger/folds/fold';
import { turnFold, type TurnState } from '../../ledger/folds/turn';
import type { Ledger } from '../../ledger/ledger';
import { readAll } from '../../ledger/reader';
import { newTurnId } from '../ids';
import type { TurnRequest } from './context';

const MOST_TO_REPEAT = 20;

/**
 * What a retry sends again: the last turn if it failed, and with it the failed ones that it was
 * queued behind, since one obstacle fails a whole queue.
 */
export async function repeatFailedTurns(ledger: Ledger, scope: string): Promise<TurnRequest[]> {
  const requests: TurnRequest[] = [];
  let next: TurnState | undefined;
  for (const turn of await latestTurns(ledger, scope)) {
    const { end, text, attachments } = turn;
    const hasFailed = end?.verb === 'turn.ended' && end.patch.outcome === 'failed';
    if (!hasFailed || (next && (next.message?.time ?? Infinity) > end.time)) {
      break;
    }
    requests.unshift({ id: newTurnId(), text, attachments, cause: end.hash, after: 'failure' });
    next = turn;
  }
  return requests;
}

/** Newest first. */
async function latestTurns(ledger: Ledger, scope: string): Promise<TurnState[]> {
  const { store, home } = ledger;
  await ledger.flush();
  const prompts = await store.query({
    home,
    channel: scope,
    verbs: ['turn.prompted'],
    newestFirst: true,
    limit: MOST_TO_REPEAT,
  });
  const artifacts = prompts.map(({ target }) => target.artifact);
  const records = groupByArtifact(await readAll(store, { home, artifacts }));
  return artifacts.flatMap((artifact) => foldAll(turnFold, records.get(artifact) ?? []) ?? []);
}
