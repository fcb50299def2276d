import { readLatest } from '../ledger/reader';
import type { AgentView, RoomView } from '../room/views';
import type { BridgeParts } from './parts';

/** The agent of a conversation, even a knot's or one that has been removed. */
export function agentIn(view: RoomView, scope: string): AgentView | undefined {
  return [...view.agents, ...view.formerAgents, ...view.knots].find(({ conversations }) =>
    conversations.some((conversation) => conversation.scope === scope),
  );
}

export function titleIn(view: RoomView, scope: string): string | undefined {
  return agentIn(view, scope)?.conversations.find((each) => each.scope === scope)?.title;
}

/** From the ledger, which the room's view may be behind. Only the view has an imported title. */
export async function readTitle(
  { ledger, view }: BridgeParts,
  scope: string,
): Promise<string | undefined> {
  const filter = { home: ledger.home, channel: scope, verbs: ['scope.titled'] };
  const record = await readLatest(ledger.store, filter);
  return record?.verb === 'scope.titled' ? record.patch.title : titleIn(view(), scope);
}
