import { TOOL_CLOSERS } from '../ledger/folds/tool';
import type { TurnState } from '../ledger/folds/turn';
import type { Ledger } from '../ledger/ledger';
import { readAll } from '../ledger/reader';
import { QUIPU } from './authors';

export const NEVER_SENT = 'This message was still queued, and the agent never got it.';

/**
 * Closes the turns that a crash left open. Their requests stay open for the owner, and nothing is
 * run again: replay causes no effect.
 */
export async function markInterrupted(ledger: Ledger, turns: TurnState[]): Promise<void> {
  for (const scope of new Set(turns.map((turn) => turn.scope))) {
    const open = { channel: scope, verbs: ['tool.requested'], unless: TOOL_CLOSERS };
    for (const request of await readAll(ledger.store, { ...open, home: ledger.home })) {
      ledger.append({
        author: QUIPU,
        channel: scope,
        artifact: request.target.artifact,
        verb: 'tool.abandoned',
        patch: {},
        causes: [request.hash],
      });
    }
  }
  for (const { id, scope, message, prompt } of turns) {
    const opener = prompt ?? message;
    ledger.append({
      author: QUIPU,
      channel: scope,
      artifact: id,
      verb: 'turn.ended',
      patch: { outcome: 'interrupted', detail: prompt ? undefined : NEVER_SENT },
      causes: opener ? [opener.hash] : [],
    });
  }
  await ledger.flush();
}
