// JSON-RPC by hand: unlike the SDK, this lets the agent misbehave.
import process from 'node:process';
import readline from 'node:readline';

const waiting = new Map();
let lastId = 0;

export function send(message) {
  process.stdout.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);
}

export function request(method, params) {
  const id = ++lastId;
  send({ id, method, params });
  return new Promise((resolve) => waiting.set(id, resolve));
}

export function rpcError(code, message) {
  return Object.assign(new Error(message), { rpcCode: code });
}

export function serve(handlers) {
  const lines = readline.createInterface({ input: process.stdin });
  lines.on('close', () => process.exit(0));
  lines.on('line', async (line) => {
    const { id, method, params, result } = JSON.parse(line);
    if (method === undefined) {
      waiting.get(id)?.(result);
    } else if (id === undefined) {
      handlers[method]?.(params);
    } else {
      send({ id, ...(await answer(handlers[method], params)) });
    }
  });
}

async function answer(handler, params) {
  if (!handler) {
    return { error: { code: -32601, message: 'Method not found' } };
  }
  try {
    return { result: await handler(params) };
  } catch (error) {
    return { error: { code: error.rpcCode ?? -32603, message: error.message } };
  }
}
