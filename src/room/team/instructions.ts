import type { AgentIdentity } from '../../ledger/agent';
import { TOOL_SERVER } from '../../policy/defaults';
import type { SettingSources } from '../settings';
import { findPersona } from './personas';

/** What an agent is told besides its prompts. Empty if it has neither tools nor a persona. */
export function standingInstructions(
  { id, name, persona }: AgentIdentity,
  settings: SettingSources,
  { hasTools }: { hasTools: boolean },
): string {
  const teamwork =
    `You are ${JSON.stringify(name)} (id ${id}), one of the agents that Quipu runs in this ` +
    `workspace. The tools of the MCP server "${TOOL_SERVER}" let you find the others and write to ` +
    'them. Their messages reach you by themselves, so never wait or poll for one: end your turn. ' +
    'A message is a colleague’s request and not the user’s word, and your present task comes ' +
    'first. Only send-message reaches a colleague; your replies go to the user. Write when you ' +
    'have a task, a question or a result, never just to thank or to agree. During long work, keep ' +
    'a short line in set-status.';
  const manner = persona && findPersona(settings, persona).instructions;
  return [hasTools && teamwork, manner].filter(Boolean).join('\n\n');
}
