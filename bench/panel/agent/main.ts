// An ACP agent whose prompt names a load: `WORKLOAD COUNT ID`. Each reply starts with `BEGINx<ID>`
// and ends with `ENDx<ID>x<the time of writing>`. It writes JSON itself, to cost next to nothing.
import { randomUUID } from 'node:crypto';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import type { PromptRequest, SessionUpdate } from '@agentclientprotocol/sdk';
import { RATES, reply, WORKLOADS } from './workloads';

interface Request {
  id?: number;
  method?: string;
  params: PromptRequest;
}

createInterface({ input: process.stdin }).on('line', (line) => {
  const request = JSON.parse(line) as Request;
  if (request.id !== undefined) {
    void answer(request).then((result) => write({ id: request.id, result }));
  }
});

async function answer({ method, params }: Request): Promise<object> {
  switch (method) {
    case 'initialize':
      return { protocolVersion: 1, agentCapabilities: { loadSession: true } };
    case 'session/new':
      return { sessionId: randomUUID() };
    case 'session/prompt':
      await runTurn(params);
      return { stopReason: 'end_turn' };
    default:
      return {};
  }
}

async function runTurn({ sessionId, prompt: [first] }: PromptRequest): Promise<void> {
  const [name = '', count, id = ''] = first?.type === 'text' ? first.text.split(' ') : [];
  const send = (update: SessionUpdate): void =>
    write({ method: 'session/update', params: { sessionId, update } });

  send(reply(`BEGINx${id}\n\n`));
  const updates = WORKLOADS[name]?.(Number(count), { id, folder: process.cwd() });
  const rate = RATES[name];
  const start = performance.now();
  for (const [index, update] of (updates ?? [reply('Noted.')]).entries()) {
    send(update);
    const lead = rate ? start + (1000 * index) / rate - performance.now() : 0;
    if (lead >= 1) {
      await sleep(lead);
    }
  }
  send(reply(`\n\nENDx${id}x${Date.now()}`));
}

function write(message: object): void {
  process.stdout.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);
}
