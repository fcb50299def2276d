import { SHELL_TYPE } from '../../ledger/agent';
import { readAll } from '../../ledger/reader';
import { findAgentType } from '../../room/settings';
import type { AgentView } from '../../room/views';
import type { BridgeParts } from '../parts';
import { DISCORD_SETTING, type BotSettings } from '../settings';

/** The id of the agent that a bot speaks for, which is added if the room has never had it. */
export async function agentFor(parts: BridgeParts, bot: BotSettings): Promise<string> {
  const name = bot.agent ?? bot.name;
  const { agents, formerAgents } = parts.view();
  const isNamed = (agent: AgentView): boolean => isSameName(agent.name, name);
  const talkers = agents.filter(({ type }) => type !== SHELL_TYPE);
  const known = talkers.find(isNamed) ?? (await onceNamed(parts, name, talkers));
  if (known) {
    return known.id;
  }
  const otherwise = `give this bot another "agent" in ${DISCORD_SETTING}`;
  if (agents.some(isNamed)) {
    throw new Error(`${name} is a shell, which has no conversations. Rename it, or ${otherwise}.`);
  }
  // A mention must not undo the owner's decision, and with none of that agent's limits.
  const removed = formerAgents.filter(({ isImported }) => !isImported);
  if (await onceNamed(parts, name, removed)) {
    throw new Error(`${name} has been removed. Restore it, add one of that name, or ${otherwise}.`);
  }
  const { type } = findAgentType(parts.roomSettings, bot.agentType);
  return (await parts.room.run({ type: 'addAgent', details: { name, type } })).agent;
}

/** An agent stays the bot's when it is renamed. */
async function onceNamed(
  { ledger }: BridgeParts,
  name: string,
  agents: AgentView[],
): Promise<AgentView | undefined> {
  const artifacts = agents.map(({ id }) => `agent:${id}`);
  const records = await readAll(ledger.store, { home: ledger.home, artifacts });
  const latest = records
    .flatMap((record) => (record.verb === 'agent.identity' ? record.patch : []))
    .findLast((identity) => isSameName(identity.name, name));
  return agents.find(({ id }) => id === latest?.id);
}

/** The room tidies a name when it adds an agent. */
function isSameName(a: string, b: string): boolean {
  const tidy = (name: string): string => name.normalize().replace(/\s+/g, ' ').toLowerCase();
  return tidy(a) === tidy(b);
}
