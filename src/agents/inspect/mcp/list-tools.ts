import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { SSEClientTransport } from '@modelcontextprotocol/sdk/client/sse.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import type { Transport } from '@modelcontextprotocol/sdk/shared/transport.js';
import { ListToolsResultSchema } from '@modelcontextprotocol/sdk/types.js';
import { version } from '../../../../package.json';
import { codeOf, messageOf } from '../../../common/errors';
import type { AgentSite } from '../../contract';
import { unlessAborted, within } from '../../step';
import type { Target } from './entry';
import { StdioServer } from './stdio-server';

const MAX_PAGES = 50;
const GOODBYE_MS = 1000;
const WANTS_CREDENTIALS: unknown[] = [401, 403];
/** How a server that speaks only the older transport answers a POST. */
const NOT_STREAMABLE: unknown[] = [400, 404, 405];

export interface ServerTool {
  name: string;
  description?: string;
}

export type ToolAnswer = { outcome: 'listed'; tools: ServerTool[] } | { outcome: 'needsSignIn' };

/** Asks a server for its tools, without credentials. One that had to be started is ended again. */
export async function askForTools(
  target: Target,
  site: AgentSite,
  signal: AbortSignal,
): Promise<ToolAnswer> {
  if (target.kind !== 'stdio') {
    return askRemote(target, signal);
  }
  const server = await StdioServer.spawn(target, site, signal);
  try {
    return await ask(server, signal);
  } catch (error) {
    throw signal.aborted ? error : new Error(await server.explain(error), { cause: error });
  } finally {
    await server.close();
  }
}

async function askRemote(
  { kind, url: address }: Target & { url: string },
  signal: AbortSignal,
): Promise<ToolAnswer> {
  const url = URL.canParse(address) ? new URL(address) : undefined;
  if (url?.protocol !== 'http:' && url?.protocol !== 'https:') {
    throw new Error('Its address is not an HTTP URL.');
  }
  if (url.username || url.password) {
    return { outcome: 'needsSignIn' };
  }
  // eslint-disable-next-line @typescript-eslint/no-deprecated -- Agents still connect to these.
  const overEvents = (): Promise<ToolAnswer> => ask(new SSEClientTransport(url), signal);
  try {
    return await (kind === 'sse'
      ? overEvents()
      : ask(new StreamableHTTPClientTransport(url), signal).catch((error: unknown) => {
          const rethrow = (): never => {
            throw error;
          };
          return NOT_STREAMABLE.includes(codeOf(error)) ? overEvents().catch(rethrow) : rethrow();
        }));
  } catch (error) {
    // All that `fetch` itself says is that it failed.
    const cause = error instanceof TypeError && error.cause ? error.cause : error;
    throw new Error(messageOf(cause) || String(codeOf(cause)), { cause: error });
  }
}

async function ask(transport: Transport, signal: AbortSignal): Promise<ToolAnswer> {
  const client = new Client({ name: 'quipu', version });
  try {
    const tools = client.connect(transport).then(() => readPages(client));
    return { outcome: 'listed', tools: await unlessAborted(tools, signal) };
  } catch (error) {
    if (WANTS_CREDENTIALS.includes(codeOf(error))) {
      return { outcome: 'needsSignIn' };
    }
    throw error;
  } finally {
    if (transport instanceof StreamableHTTPClientTransport) {
      await within(GOODBYE_MS, Promise.allSettled([transport.terminateSession()]));
    }
    await client.close();
  }
}

async function readPages(client: Client): Promise<ServerTool[]> {
  if (!client.getServerCapabilities()?.tools) {
    return [];
  }
  const tools: ServerTool[] = [];
  let cursor: string | undefined;
  for (let page = 0; page < MAX_PAGES; page++) {
    // Not `listTools`, which compiles each tool's output schema and fails on an odd one.
    const request = { method: 'tools/list', params: { cursor } };
    const answer = await client.request(request, ListToolsResultSchema);
    tools.push(...answer.tools.map(({ name, description }) => ({ name, description })));
    cursor = answer.nextCursor;
    if (!cursor) {
      return tools;
    }
  }
  throw new Error(`Its list of tools did not end within ${MAX_PAGES} pages.`);
}
