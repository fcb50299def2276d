import { mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import type { SessionInfo, SessionUpdate, ToolCall } from '@agentclientprotocol/sdk';
import type { Outcome } from '../../src/room/sessions/commands';

/** An update, a permission request in the middle of the replay, or no answer ever. */
export type Replayed = SessionUpdate | { asks: ToolCall } | 'hang';

export interface PastSession extends SessionInfo {
  replay?: Replayed[];
}

/** Gives the scripted agent sessions that no room has started. It needs `--lists`. */
export function givePast(stateFolder: string, sessions: PastSession[]): void {
  mkdirSync(stateFolder, { recursive: true });
  writeFileSync(path.join(stateFolder, 'past.json'), JSON.stringify(sessions));
  for (const { sessionId } of sessions) {
    writeFileSync(path.join(stateFolder, sessionId), '[]');
  }
}

export function userSaid(text: string): SessionUpdate {
  return { sessionUpdate: 'user_message_chunk', content: { type: 'text', text } };
}

export function agentSaid(text: string, messageId?: string): SessionUpdate {
  return { sessionUpdate: 'agent_message_chunk', content: { type: 'text', text }, messageId };
}

let callCount = 0;

/** A call that has completed with this output. */
export function called(call: Partial<ToolCall>, output?: string): SessionUpdate {
  const toolCallId = `call-${++callCount}`;
  const done = { toolCallId, title: 'A call', status: 'completed', rawOutput: output } as const;
  return { sessionUpdate: 'tool_call', ...done, ...call };
}

export async function done<Value>(answer: Promise<Outcome<Value>>): Promise<Value> {
  const result = await answer;
  if (result.outcome !== 'done') {
    throw new Error(`The command was not done: ${JSON.stringify(result)}`);
  }
  return result.value;
}
