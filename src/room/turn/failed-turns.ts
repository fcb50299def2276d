import { foldAll, groupByArtifact } from '../../ledger/folds/fold';
import { isRewound } from '../../ledger/folds/frontier';
import { turnFold, type TurnState } from '../../ledger/folds/turn';
import type { Ledger } from '../../ledger/ledger';
import { readFrontier } from '../../ledger/read-frontier';
import { readAll } from '../../ledger/reader';
import type { Hash } from '../../ledger/record';
import { newTurnId } from '../ids';
import type { TurnRequest } from './context';

const MOST_TO_REPEAT = 20;

/**
 * What a retry sends again: the last turn if it failed, and with it the failed ones that it was
 * queued behind, since one obstacle fails a whole queue. A message that the owner wrote after a
 * failure takes the place of the owner's earlier one, but not of another agent's.
 */
export async function repeatFailedTurns(ledger: Ledger, scope: string): Promise<TurnRequest[]> {
  const requests: TurnRequest[] = [];
  const repeated = new Set<Hash>();
  let next: TurnState | undefined;
  for (const turn of await latestTurns(ledger, scope)) {
    const { prompt, end, text, attachments, context } = turn;
    const hasFailed = end?.verb === 'turn.ended' && end.patch.outcome === 'failed';
    const { own, guest } = prompt?.patch ?? {};
    const isFromOthers = own?.mail ?? own?.watches;
    if (!hasFailed || ((next?.message?.time ?? 0) > end.time && !isFromOthers)) {
      break;
    }
    if (!repeated.has(end.hash)) {
      const words = { text, attachments, context };
      requests.unshift({
        id: newTurnId(ledger.home),
        ...words,
        guest,
        cause: end.hash,
        after: 'failure',
      });
    }
    prompt?.caused_by.forEach((cause) => repeated.add(cause));
    next = turn;
  }
  return requests;
}

/** The live ones, newest first. */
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
  const frontier = await readFrontier(store, scope);
  const live = prompts.filter((prompt) => !isRewound(frontier, prompt));
  const artifacts = live.map(({ target }) => target.artifact);
  const records = groupByArtifact(await readAll(store, { home, artifacts }));
  return artifacts.flatMap((artifact) => foldAll(turnFold, records.get(artifact) ?? []) ?? []);
}
