// A real MCP server on standard streams, which gives its tools a page each. It adds a line to the
// file named by its argument when it starts, and does not end by itself.
import { spawn } from 'node:child_process';
import { appendFileSync } from 'node:fs';
import process from 'node:process';
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { ListToolsRequestSchema } from '@modelcontextprotocol/sdk/types.js';

const TOOLS = [
  { name: 'look_up', description: 'Finds a note by its title.' },
  { name: 'wipe_all', description: 'Deletes every note.' },
].map((tool) => ({ ...tool, inputSchema: { type: 'object' } }));

const [trace, ...args] = process.argv.slice(2);
const child = spawn(process.execPath, ['-e', 'setTimeout(() => {}, 600_000)'], { stdio: 'ignore' });
const start = { pids: [process.pid, child.pid], args, env: process.env, cwd: process.cwd() };
appendFileSync(trace, `${JSON.stringify(start)}\n`);
process.stdout.write('Listening on standard input.\n');

const { server } = new McpServer({ name: 'notes', version: '1' }, { capabilities: { tools: {} } });
server.setRequestHandler(ListToolsRequestSchema, ({ params }) =>
  params?.cursor ? { tools: [TOOLS[1]] } : { tools: [TOOLS[0]], nextCursor: 'more' },
);
await server.connect(new StdioServerTransport());
