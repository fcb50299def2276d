import type { Call } from '../../ledger/call';
import type { CallName } from '../../ledger/call-name';

const PREFIX = 'mcp__quipu__';

/** For each of Quipu's own tools: its icon, its name in words, and the arguments worth showing. */
const LOOKS = new Map<string, [icon: string, tool: string, ...fields: string[]]>([
  ['list-agents', ['organization', 'List agents']],
  ['describe-agents', ['organization', 'Find agents', 'capabilities']],
  ['send-message', ['mail', 'Message', 'to', 'content']],
  ['broadcast-message', ['megaphone', 'Broadcast', 'content']],
  ['check-messages', ['inbox', 'Check messages']],
  ['set-status', ['pulse', 'Status', 'status']],
  ['display-markdown', ['markdown', 'Show', 'filePath']],
  ['add-note', ['note', 'Add note', 'key', 'body']],
  ['list-notes', ['notebook', 'List notes', 'containing']],
  ['invalidate-note', ['warning', 'Invalidate note', 'id', 'reason']],
  ['why', ['question', 'Why', 'subject']],
  ['create-agent', ['person-add', 'Create agent', 'name']],
  ['close-agent', ['close', 'Close agent', 'target']],
  ['create-worktree', ['git-branch', 'Create worktree', 'branch']],
  ['watch', ['watch', 'Watch', 'name']],
  ['unwatch', ['watch', 'End watch', 'name']],
  ['list-watches', ['watch', 'List watches']],
]);

/** The header of a call to one of Quipu's own tools. The open card has the call as it was made. */
export function nameTeamCall(
  call: Call,
  agentNames: Record<string, string> = {},
): (CallName & { icon: string }) | undefined {
  if (call.kind !== 'other' || !call.name.startsWith(PREFIX)) {
    return undefined;
  }
  const look = LOOKS.get(call.name.slice(PREFIX.length));
  if (!look) {
    return undefined;
  }
  const [icon, tool, ...fields] = look;
  const argument = summarize(call.input, fields, agentNames);
  return { icon, tool, argument: tool === 'Status' && argument === '' ? 'cleared' : argument };
}

function summarize(input: string, fields: string[], agentNames: Record<string, string>): string {
  try {
    const given = JSON.parse(input) as Record<string, unknown>;
    const values = fields
      .map((field) =>
        [given[field]]
          .flat()
          .filter((value) => typeof value === 'string')
          .join(', '),
      )
      .map((value) => (Object.hasOwn(agentNames, value) ? agentNames[value] : value));
    return values.filter(Boolean).join(': ').replace(/\s+/g, ' ');
  } catch {
    // Some agents tell of the arguments only in prose.
    return input;
  }
}
