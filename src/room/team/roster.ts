import { SHELL_TYPE, type AgentDetails, type AgentIdentity } from '../../ledger/agent';
import type { Statement } from '../../ledger/ledger';
import { sealed } from '../../ledger/members/roots';
import { readLatest } from '../../ledger/reader';
import { ROOM_CHANNEL } from '../../ledger/record';
import { BY_OWNER, BY_QUIPU, OWNER, type Deed } from '../authors';
import { newId } from '../ids';
import type { RoomParts } from '../parts';
import { checkedDetails } from './details';
import { member } from './lookup';

type Ties = Pick<AgentIdentity, 'companionOf' | 'creator' | 'bounds'>;

/** Records a new agent, and answers with its id. Nothing is started. */
export async function addAgent(
  parts: RoomParts,
  given: AgentDetails,
  ties: Ties = {},
  deed = BY_OWNER,
): Promise<string> {
  const details = checkedDetails(parts, given);
  if (ties.companionOf !== undefined) {
    const owner = member(parts.state, ties.companionOf).identity;
    if (owner.companionOf !== undefined) {
      throw new Error(`${owner.name} is a companion, and cannot have companions of its own.`);
    }
  }
  const id = sealed(`${details.type}-${newId().slice(0, 8)}`, parts.ledger.home);
  await record(parts, id, { verb: 'agent.identity', patch: { ...details, ...ties, id } }, deed);
  return id;
}

export async function changeAgent(
  parts: RoomParts,
  id: string,
  given: AgentDetails,
): Promise<void> {
  const { companionOf, creator, bounds, folder } = member(parts.state, id).identity;
  const details = checkedDetails(parts, given);
  // An agent that the owner has put in another folder is where the owner wants it.
  const ties = { companionOf, creator, bounds: details.folder === folder ? bounds : undefined };
  await record(parts, id, { verb: 'agent.identity', patch: { ...details, ...ties, id } }, BY_OWNER);
}

export function recordRemoval(
  parts: RoomParts,
  id: string,
  movedTo: string | undefined,
  deed: Deed,
): Promise<void> {
  return record(parts, id, { verb: 'agent.removed', patch: { movedTo } }, deed);
}

/** Only an active agent would be started by the next launch, and a shell by none. */
export async function recordDeactivation(parts: RoomParts, id: string): Promise<void> {
  const { identity, isDeactivated } = member(parts.state, id);
  if (identity.activation === 'active' && identity.type !== SHELL_TYPE && !isDeactivated) {
    await record(parts, id, { verb: 'agent.deactivated', patch: {} }, BY_OWNER);
  }
}

/** For every start of its process, whatever has caused that. */
export async function endDeactivation(parts: RoomParts, id: string): Promise<void> {
  if (member(parts.state, id).isDeactivated) {
    await record(parts, id, { verb: 'agent.reactivated', patch: {} }, BY_QUIPU);
  }
}

export async function restoreAgent(parts: RoomParts, id: string): Promise<void> {
  const { agents } = parts.state;
  const { identity } = agents.get(id) ?? member(parts.state, id);
  const isAlone = agents.get(identity.companionOf ?? '')?.isRemoved;
  const patch = isAlone ? { ...identity, companionOf: undefined } : identity;
  await record(parts, id, { verb: 'agent.identity', patch }, BY_OWNER);
}

export async function orderAgents({ ledger, state }: RoomParts, agents: string[]): Promise<void> {
  agents.forEach((id) => member(state, id));
  const earlier = await readLatest(ledger.store, { artifacts: ['roster'], home: ledger.home });
  await ledger.commit({
    author: OWNER,
    channel: ROOM_CHANNEL,
    artifact: 'roster',
    verb: 'roster.ordered',
    patch: { agents },
    causes: earlier ? [earlier.hash] : [],
  });
  await state.caughtUp();
}

async function record(
  { ledger, state }: RoomParts,
  id: string,
  statement: Statement,
  { author, causes }: Deed,
): Promise<void> {
  const earlier = state.agents.get(id)?.head;
  await ledger.commit({
    ...statement,
    author,
    channel: ROOM_CHANNEL,
    artifact: `agent:${id}`,
    causes: earlier ? [earlier, ...causes] : causes,
  });
  await state.caughtUp();
}
