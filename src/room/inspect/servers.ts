import type { AgentSite } from '../../agents/contract';
import type { Target } from '../../agents/inspect/mcp/entry';
import { configuredServers, type ConfiguredServer } from '../../agents/inspect/mcp/servers';
import { runStep } from '../../agents/step';
import { messageOf } from '../../common/errors';
import { quoteForShell } from '../../common/quote';
import type { AgentIdentity } from '../../ledger/agent';
import { canonicalJson, sha256 } from '../../ledger/hash';
import { TOOL_SERVER } from '../../policy/defaults';
import type { CommandOf } from '../commands';
import type { RoomParts } from '../parts';
import { consentedServer } from '../permissions/launch-consent';
import { existingFolder } from '../team/details';
import { member } from '../team/lookup';
import { listTools } from '../tools/toolbox';
import type { ServerList, ServerView, ToolList } from './commands';

/** Enough for `npx` to fetch a server that it has not run before. */
const LIMIT_MS = 60_000;

export async function listServers(room: RoomParts, agent: string): Promise<ServerList> {
  const { identity } = member(room.state, agent);
  try {
    const servers = await serversOf(room, identity);
    return servers
      ? { servers: servers.map(viewOf) }
      : { servers: [], trouble: 'Others are unavailable for this type of agent.' };
  } catch (error) {
    return { servers: [], trouble: messageOf(error) };
  }
}

export async function listServerTools(
  room: RoomParts,
  { agent, server: name, consent }: CommandOf<'listServerTools'>,
): Promise<ToolList> {
  const { identity } = member(room.state, agent);
  if (name === TOOL_SERVER) {
    const tools = listTools().map(({ name, description }) => ({ name, description }));
    return { outcome: 'listed', tools };
  }
  // Read afresh, so that what runs is what the files say now, and a consent covers nothing else.
  const server = (await serversOf(room, identity))?.find((each) => each.name === name);
  if (!server) {
    throw new Error(`${identity.name} has no MCP server "${name}".`);
  }
  if (!server.target) {
    return { outcome: 'notContacted', reason: server.refusal };
  }
  const { target, places } = server;
  const version = versionOf(server);
  if (server.isFromRepository && consent !== version) {
    const action = target.kind === 'stdio' ? 'run' : 'contact';
    return { outcome: 'needsConsent', action, subject: describe(target), places, consent: version };
  }
  try {
    // Loaded on first use, for the sake of the MCP library.
    const { askForTools } = await import('../../agents/inspect/mcp/list-tools');
    const site = siteOf(room, identity);
    return await inTime(room, 'Listing the tools', (signal) => askForTools(target, site, signal));
  } catch (error) {
    return { outcome: 'failed', reason: messageOf(error) };
  }
}

/** Quipu's own server takes the place of a configured one of its name. */
async function serversOf(
  room: RoomParts,
  identity: AgentIdentity,
): Promise<ConfiguredServer[] | undefined> {
  const { type, options: flags } = identity;
  const search = { type, flags, server: await consentedServer(room, type) };
  const servers = await inTime(room, 'Listing the MCP servers', (signal) =>
    configuredServers({ ...search, site: siteOf(room, identity), signal }),
  );
  return servers?.filter(({ name }) => name !== TOOL_SERVER);
}

function siteOf({ site }: RoomParts, { folder }: AgentIdentity): AgentSite {
  return { ...site, folder: existingFolder(site.folder, folder) };
}

function inTime<Value>(
  { closing }: RoomParts,
  title: string,
  work: (signal: AbortSignal) => Promise<Value>,
): Promise<Value> {
  return runStep({ title, limitMs: LIMIT_MS, signal: closing, onStep: () => undefined }, work);
}

/** Without the command or address, which may hold a key. */
function viewOf(server: ConfiguredServer): ServerView {
  const { name, state, target, places } = server;
  return { name, state, transport: target?.kind, places, version: versionOf(server) };
}

function versionOf(server: ConfiguredServer): string {
  return sha256(canonicalJson(server));
}

/** All of it, since a variable or a folder can change what a command does. */
function describe(target: Target): string {
  if (target.kind !== 'stdio') {
    return target.url;
  }
  return [
    ...(target.cwd === undefined ? [] : ['cd', quoteForShell(target.cwd), '&&']),
    ...Object.entries(target.env).map((variable) => variable.map(quoteForShell).join('=')),
    ...[target.command, ...target.args].map(quoteForShell),
  ].join(' ');
}
