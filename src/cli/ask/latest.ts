import type { SharedRoom } from '../../room/remote/shared-room';

const END_OF_TIME = { time: Number.MAX_SAFE_INTEGER, hash: '' };

export async function latestConversation(room: SharedRoom, agentType?: string): Promise<string> {
  const scope = await findLatestConversation(room, agentType);
  if (scope === undefined) {
    const partner = agentType ? ` with ${agentType}` : '';
    throw new Error(`There is no conversation${partner} to continue here. Leave out --continue.`);
  }
  return scope;
}

/** Of each agent's newest conversation that has a message, the one that was last active. */
export async function findLatestConversation(
  room: SharedRoom,
  agentType?: string,
): Promise<string | undefined> {
  const scopes = room.view.agents
    .filter(({ type }) => agentType === undefined || type === agentType)
    .flatMap(({ conversations }) => conversations.find(({ title }) => title)?.scope ?? []);

  const candidates = await Promise.all(
    scopes.map(async (scope) => {
      const { rows } = await room.run({ type: 'earlierRows', scope, before: END_OF_TIME });
      return { scope, time: rows.at(-1)?.position.time ?? 0 };
    }),
  );
  const [latest] = candidates.sort((a, b) => b.time - a.time);
  return latest?.scope;
}
