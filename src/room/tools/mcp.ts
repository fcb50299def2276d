import type { IncomingMessage, ServerResponse } from 'node:http';
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js';
import { CallToolRequestSchema, ListToolsRequestSchema } from '@modelcontextprotocol/sdk/types.js';
import { version } from '../../../package.json';
import { messageOf } from '../../common/errors';
import { TOOL_SERVER } from '../../policy/defaults';
import type { WholeRoom } from '../whole-room';
import { callTool, listTools } from './toolbox';

/** Answers one MCP request. The token says all that a session would, so none is kept. */
export async function answerMcp(
  room: WholeRoom,
  scope: string,
  request: IncomingMessage,
  response: ServerResponse,
): Promise<void> {
  // The gate must see the arguments as they came, which the SDK's own tool registry would hide.
  const { server } = new McpServer({ name: TOOL_SERVER, version }, { capabilities: { tools: {} } });
  server.setRequestHandler(ListToolsRequestSchema, () => ({ tools: listTools() }));
  server.setRequestHandler(CallToolRequestSchema, async ({ params }, { signal }) => {
    try {
      const use = { name: params.name, input: params.arguments ?? {}, signal };
      return { content: [{ type: 'text', text: await callTool(room, scope, use) }] };
    } catch (error) {
      return { content: [{ type: 'text', text: messageOf(error) }], isError: true };
    }
  });

  const transport = new StreamableHTTPServerTransport({ enableJsonResponse: true });
  response.on('close', () => void server.close());
  await server.connect(transport);
  await transport.handleRequest(request, response);
}
