import type { AgentDetails } from '../../ledger/agent';
import type { FormState } from '../../webview/protocol/agent-editor';
import { saveEntry } from '../bench/library';
import type { FolderRoom } from '../rooms/folder-room';
import { benchEntryOf, tidyDetails } from './review';

/** Answers with the agent to show: one that was added, or has restarted in a new conversation. */
export async function save(
  room: FolderRoom,
  { purpose, draft }: FormState,
): Promise<string | undefined> {
  if (purpose.kind === 'bench') {
    await saveEntry(benchEntryOf(room, draft, purpose.entry), purpose.entry);
    return undefined;
  }
  const details = tidyDetails(room, draft);
  if (purpose.kind === 'edit') {
    return edit(room, purpose.agent, details);
  }
  const client = await room.open();
  const { agent } = await client.run({
    type: 'addAgent',
    details,
    forkOf: purpose.kind === 'fork' ? purpose.agent : undefined,
    companionOf: purpose.kind === 'companion' ? purpose.agent : undefined,
    branch: draft.hasWorktree ? draft.branch.trim() : undefined,
  });
  return agent;
}

async function edit(
  room: FolderRoom,
  agent: string,
  details: AgentDetails,
): Promise<string | undefined> {
  const client = await room.open();
  const conversation = (): string | undefined =>
    room.view?.agents.find(({ id }) => id === agent)?.current;
  const before = conversation();
  await client.run({ type: 'editAgent', agent, details });
  const after = conversation();
  return after !== undefined && after !== before ? agent : undefined;
}
