import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { createServer, type IncomingHttpHeaders } from 'node:http';
import type { AddressInfo } from 'node:net';
import path from 'node:path';
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { SSEServerTransport } from '@modelcontextprotocol/sdk/server/sse.js';
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js';
import { onTestFinished } from 'vitest';

export const NOTE_TOOLS = [
  { name: 'look_up', description: 'Finds a note by its title.' },
  { name: 'wipe_all', description: 'Deletes every note.' },
];

export const WEB_TOOLS = [{ name: 'forecast', description: 'Tells the weather.' }];

interface Start {
  pids: number[];
  args: string[];
  env: Record<string, string>;
  cwd: string;
}

/** The entry of a server with `NOTE_TOOLS`, and what it saw each time that it was started. */
export function stdioServer(folder: string) {
  const trace = path.join(folder, 'starts.jsonl');
  const args = [path.join(__dirname, 'mcp-server.mjs'), trace];
  function starts(): Start[] {
    const lines = existsSync(trace) ? readFileSync(trace, 'utf8').trim().split('\n') : [];
    return lines.map((line) => JSON.parse(line));
  }
  return { entry: { command: process.execPath, args }, starts };
}

/** Has `WEB_TOOLS` at /mcp and, by the older transport, at /sse. /private wants a sign-in. */
export async function httpServer() {
  const requests: IncomingHttpHeaders[] = [];
  let events: SSEServerTransport;
  const server = createServer(async (request, response) => {
    requests.push(request.headers);
    const route = `${request.method} ${request.url.replace(/\?.*/, '')}`;
    if (route.endsWith('/private')) {
      response.writeHead(401).end();
    } else if (route === 'POST /mcp') {
      const transport = new StreamableHTTPServerTransport({});
      await weather().connect(transport);
      await transport.handleRequest(request, response);
    } else if (route === 'GET /sse') {
      events = new SSEServerTransport('/messages', response);
      await weather().connect(events);
    } else if (route === 'POST /messages') {
      await events.handlePostMessage(request, response);
    } else {
      response.writeHead(405).end();
    }
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, requests };
}

function weather(): McpServer {
  const server = new McpServer({ name: 'weather', version: '1' });
  for (const { name, description } of WEB_TOOLS) {
    server.registerTool(name, { description }, () => ({ content: [] }));
  }
  return server;
}
