import { writeFileSync } from 'node:fs';
import path from 'node:path';
import type { AgentServer } from '../../../src/agents/contract';
import { tempFolder } from '../../support/sandbox';

/**
 * `before` are messages to send first, and `after` those to send in one write with the answer.
 * Without a result or an error, the agent exits instead.
 */
export interface CannedAnswer {
  before?: object[];
  after?: object[];
  result?: unknown;
  error?: { code: number; message: string; data?: unknown };
}

const USUAL: Record<string, CannedAnswer> = {
  initialize: { result: { protocolVersion: 1 } },
  'session/new': { result: { sessionId: 'new' } },
  'session/set_mode': { result: {} },
  'session/prompt': { result: { stopReason: 'end_turn' } },
};

/** An agent with one fixed answer for each method. It leaves its launch in `launch.json`. */
export function cannedAgent(answers: Record<string, CannedAnswer> = {}): AgentServer {
  const file = path.join(tempFolder(), 'answers.json');
  writeFileSync(file, JSON.stringify({ ...USUAL, ...answers }));
  return { command: process.execPath, args: [path.join(__dirname, 'canned-program.mjs'), file] };
}

export function update(sessionUpdate: string, fields: object): object {
  const params = { sessionId: 'new', update: { sessionUpdate, ...fields } };
  return { method: 'session/update', params };
}

export function permissionRequest(kinds = ['allow_always', 'allow_once', 'reject_once']): object {
  const options = kinds.map((kind) => ({ kind, name: kind, optionId: `id of ${kind}` }));
  const toolCall = { toolCallId: 'a', kind: 'execute', rawInput: { command: 'ls' } };
  const params = { sessionId: 'new', toolCall, options };
  return { id: 'request', method: 'session/request_permission', params };
}
