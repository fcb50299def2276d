// An ACP agent that starts as fast as Node does. It replies with two numbers: when the prompt came,
// and how many milliseconds its own start took.
import { randomUUID } from 'node:crypto';
import { performance } from 'node:perf_hooks';
import process from 'node:process';
import { createInterface } from 'node:readline';

createInterface({ input: process.stdin }).on('line', (line) => {
  const { id, method, params } = JSON.parse(line);
  if (id !== undefined) {
    write({ id, result: answer(method, params) });
  }
});
const startMs = performance.now();

function answer(method, params) {
  switch (method) {
    case 'initialize':
      return { protocolVersion: 1, agentCapabilities: {} };
    case 'session/new':
      return { sessionId: randomUUID() };
    case 'session/prompt':
      say(params.sessionId, `${Date.now()} ${startMs}`);
      return { stopReason: 'end_turn' };
    default:
      return {};
  }
}

function say(sessionId, text) {
  const update = { sessionUpdate: 'agent_message_chunk', content: { type: 'text', text } };
  write({ method: 'session/update', params: { sessionId, update } });
}

function write(message) {
  process.stdout.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);
}
