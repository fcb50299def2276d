import { memberName } from '../../ledger/members/roster';
import type { Command } from '../commands';
import type { RoomParts } from '../parts';
import { onlyItsMemberCan } from './wording';

/** All that can be asked about a member's conversation. A new command is refused until it is here. */
const ALLOWED = new Set<Command['type']>([
  'earlierRows',
  'readOutput',
  'search',
  'exportMarkdown',
  'listCheckpoints',
  'send',
  'withdrawMessage',
]);

/** The fields by which commands name a conversation, an agent or something open. */
interface Naming {
  type: string;
  scope?: unknown;
  agent?: unknown;
  forkOf?: unknown;
  companionOf?: unknown;
  approval?: unknown;
}

/** Throws for a command that would act on what another member's machine hosts. */
export function refuseIfOfMember(room: RoomParts, command: Command): void {
  const { membership } = room.ledger.members;
  if (!membership || ALLOWED.has(command.type)) {
    return;
  }
  const { state, peers } = room;
  const named: Naming = { ...command, ...('subject' in command && command.subject) };
  const { scopes, agents, open } = peers.folds;
  const nameOf = (host: string): string => memberName(membership.roster, host) ?? 'another member';

  const request = typeof named.approval === 'string' ? open.get(named.approval) : undefined;
  if (request) {
    throw new Error(`Only ${nameOf(request.home)} can answer this request, on their own machine.`);
  }
  const { scope } = named;
  const conversation =
    typeof scope === 'string' && !state.scopes.has(scope) && scopes.get(`scope:${scope}`);
  if (conversation) {
    throw new Error(onlyItsMemberCan('conversation', nameOf(conversation.home)));
  }
  for (const id of [named.agent, named.forkOf, named.companionOf]) {
    const agent = typeof id === 'string' && !state.agents.has(id) && agents.get(`agent:${id}`)?.[0];
    if (agent) {
      throw new Error(onlyItsMemberCan('agent', nameOf(agent.home)));
    }
  }
}
