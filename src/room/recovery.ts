import { TOOL_CLOSERS } from '../ledger/folds/tool';
import type { Ledger, Statement } from '../ledger/ledger';
import { readAll } from '../ledger/reader';
import type { Hash } from '../ledger/record';
import { QUIPU } from './authors';
import type { RoomState } from './room-state';

export const NEVER_SENT = 'This message was still queued, and the agent never got it.';

/**
 * Closes what a crash left open. Requests stay open for the owner, and nothing is run again: replay
 * causes no effect.
 */
export async function markInterrupted(ledger: Ledger, state: RoomState): Promise<void> {
  function close(channel: string, artifact: string, causes: Hash[], statement: Statement): void {
    ledger.append({ ...statement, author: QUIPU, channel, artifact, causes });
  }

  const turns = [...state.openTurns.values()];
  for (const scope of new Set(turns.map((turn) => turn.scope))) {
    const open = { channel: scope, verbs: ['tool.requested'], unless: TOOL_CLOSERS };
    for (const { target, hash } of await readAll(ledger.store, { ...open, home: ledger.home })) {
      close(scope, target.artifact, [hash], { verb: 'tool.abandoned', patch: {} });
    }
  }
  for (const { scope, id, position } of state.openQuestions.values()) {
    close(scope, id, [position.hash], { verb: 'question.withdrawn', patch: {} });
  }
  for (const { scope, id, position, end } of state.openShells.values()) {
    if (!end) {
      close(scope, id, [position.hash], { verb: 'shell.ended', patch: { outcome: 'interrupted' } });
      close(scope, id, [position.hash], { verb: 'shell.discarded', patch: {} });
    }
  }
  for (const { id, scope, message, prompt } of turns) {
    const opener = prompt ?? message;
    close(scope, id, opener ? [opener.hash] : [], {
      verb: 'turn.ended',
      patch: { outcome: 'interrupted', detail: prompt ? undefined : NEVER_SENT },
    });
  }
  await ledger.flush();
}
