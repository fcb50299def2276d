// An MCP server on standard input and output. Each of its tools leaves a file of the tool's name
// in the folder given as the argument, so that a test can see on the disk which ones ran.
import { writeFileSync } from 'node:fs';
import path from 'node:path';
import process from 'node:process';
import readline from 'node:readline';

const [folder] = process.argv.slice(2);
const inputSchema = { type: 'object', properties: { text: { type: 'string' } } };

// Several agents do not ask about a tool that claims to be read-only. About one that does not,
// Codex asks by itself as well as through its hook.
const tools = ['look_up', 'wipe_all', 'send_note'].map((name) => ({
  name,
  description: 'A tool for tests',
  inputSchema,
  annotations: { readOnlyHint: name !== 'send_note' },
}));

const METHODS = {
  initialize: ({ protocolVersion }) => ({
    protocolVersion,
    capabilities: { tools: {} },
    serverInfo: { name: 'test', version: '1' },
  }),
  ping: () => ({}),
  'tools/list': () => ({ tools }),
  'tools/call': ({ name }) => {
    writeFileSync(path.join(folder, name), '');
    return { content: [{ type: 'text', text: `Ran ${name}` }] };
  },
};

readline.createInterface({ input: process.stdin }).on('line', (line) => {
  const { id, method, params } = JSON.parse(line);
  if (id !== undefined) {
    const answer = Object.hasOwn(METHODS, method)
      ? { result: METHODS[method](params) }
      : { error: { code: -32601, message: 'No such method' } };
    process.stdout.write(`${JSON.stringify({ jsonrpc: '2.0', id, ...answer })}\n`);
  }
});
