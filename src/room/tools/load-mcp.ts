import { loadInSteps } from '../load-in-steps';

/** On first use, for the sake of the MCP library. */
export async function loadMcp(): Promise<typeof import('./mcp')> {
  await loadInSteps(
    () => import('@modelcontextprotocol/sdk/types.js'),
    () => import('@modelcontextprotocol/sdk/server/streamableHttp.js'),
  );
  return import('./mcp');
}
