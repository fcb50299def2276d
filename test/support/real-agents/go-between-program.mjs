// Stands between Quipu and a real agent, to do what Quipu has no command for. See go-between.ts.
import { spawn } from 'node:child_process';
import { appendFileSync } from 'node:fs';
import process from 'node:process';
import readline from 'node:readline';

const [job, command, ...args] = process.argv.slice(2);
const { beforePrompt = [], log } = JSON.parse(job);
const agent = spawn(command, args, { stdio: ['pipe', 'pipe', 'inherit'] });
agent.on('exit', (code) => process.exit(code ?? 1));

const waiting = new Map();

async function request(method, params) {
  const id = `go-between-${waiting.size}`;
  agent.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', id, method, params })}\n`);
  const answer = await new Promise((resolve) => waiting.set(id, resolve));
  appendFileSync(log, `${JSON.stringify({ method, isAccepted: !answer.error })}\n`);
  return answer;
}

async function fromQuipu(line) {
  const { method, params } = JSON.parse(line);
  if (method === 'session/prompt') {
    for (const call of beforePrompt.splice(0)) {
      await request(call.method, { ...call.params, sessionId: params.sessionId });
    }
  }
  agent.stdin.write(`${line}\n`);
}

function fromAgent(line) {
  const message = JSON.parse(line);
  const resolve = waiting.get(message.id);
  if (resolve) {
    resolve(message);
  } else {
    process.stdout.write(`${line}\n`);
  }
}

readline.createInterface({ input: agent.stdout }).on('line', fromAgent);
for await (const line of readline.createInterface({ input: process.stdin })) {
  await fromQuipu(line);
}
agent.stdin.end();
