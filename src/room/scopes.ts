import type { Statement } from '../ledger/ledger';
import { OWNER } from './authors';
import type { RoomParts } from './parts';

const MOST_TITLE_LENGTH = 200;

type Change = Extract<Statement, { verb: 'scope.titled' | 'scope.archived' | 'scope.configured' }>;

/** Records the owner's change to a conversation, and resolves once the room's view has it. */
export async function changeScope(
  { ledger, state }: RoomParts,
  scope: string,
  change: Change,
): Promise<void> {
  if (!state.scopes.has(scope)) {
    throw new Error(`This room has no conversation "${scope}".`);
  }
  const artifact = `scope:${scope}`;
  // With the last change as its cause, going back to an earlier value is a new record.
  const latest = await ledger.store.query({ artifacts: [artifact], newestFirst: true, limit: 1 });
  const causes = latest.map(({ hash }) => hash);
  await ledger.commit({ ...change, author: OWNER, channel: scope, artifact, causes });
  await state.caughtUp();
}

export function checkedTitle(text: string): string {
  const title = text.trim().replace(/\s+/g, ' ');
  if (title === '' || title.length > MOST_TITLE_LENGTH) {
    throw new Error(`A title needs 1 to ${MOST_TITLE_LENGTH} characters.`);
  }
  return title;
}
