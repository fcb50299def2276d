import { randomUUID } from 'node:crypto';
import type { ToolCall } from '@agentclientprotocol/sdk';
import type { Outcome } from './action';
import type { Voice } from './voice';

/** Reports a call, asks about it, and does the work only if that is allowed. */
export async function call(
  description: Omit<ToolCall, 'toolCallId'>,
  work: () => Promise<Outcome>,
  voice: Voice,
  stopped: AbortSignal,
): Promise<Outcome | 'denied' | 'cancelled'> {
  const toolCallId = randomUUID();
  const toolCall = { toolCallId, ...description };
  await voice.report({ sessionUpdate: 'tool_call', ...toolCall, status: 'pending' });
  const answer = await voice.ask(toolCall);
  if (answer !== 'allowed') {
    await voice.report({ sessionUpdate: 'tool_call_update', toolCallId, status: 'failed' });
    return answer;
  }

  await voice.report({ sessionUpdate: 'tool_call_update', toolCallId, status: 'in_progress' });
  const outcome = await work();
  await voice.report({
    sessionUpdate: 'tool_call_update',
    toolCallId,
    status: outcome.ok ? 'completed' : 'failed',
    content: outcome.output
      ? [{ type: 'content', content: { type: 'text', text: outcome.output } }]
      : toolCall.content,
  });
  return stopped.aborted && !outcome.ok ? 'cancelled' : outcome;
}
