import type { Ledger } from '../../ledger/ledger';
import { OWNER, QUIPU } from '../authors';
import { NEVER_SENT } from '../recovery';
import type { TurnRequest } from './context';

/** Records another text for a queued message, or drops it. Answers with what is left to run. */
export async function recordChange(
  ledger: Ledger,
  scope: string,
  request: TurnRequest,
  text: string | undefined,
): Promise<TurnRequest | undefined> {
  const draft = { author: OWNER, channel: scope, artifact: request.id, causes: [request.cause] };
  if (text === undefined) {
    await ledger.commit({ ...draft, verb: 'message.dropped', patch: {} });
    return undefined;
  }
  if (request.guest) {
    throw new Error('Only a message of yours can be edited.');
  }
  if (text.trim() === '' && !request.attachments?.length) {
    throw new Error('The message is empty.');
  }
  const cause = await ledger.commit({ ...draft, verb: 'message.edited', patch: { text } });
  return { ...request, text, cause };
}

/** Closes the turns of the messages among `requests`. The others have no record yet. */
export function recordUnsent(
  ledger: Ledger,
  scope: string,
  requests: TurnRequest[],
  outcome: 'stopped' | 'interrupted',
): void {
  for (const { id, cause } of requests.filter(({ after }) => !after)) {
    ledger.append({
      author: QUIPU,
      channel: scope,
      artifact: id,
      verb: 'turn.ended',
      patch: { outcome, detail: NEVER_SENT },
      causes: [cause],
    });
  }
}
