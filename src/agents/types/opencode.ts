import { randomUUID } from 'node:crypto';
import { realpathSync, statSync } from 'node:fs';
import path from 'node:path';
import type { ToolKind } from '@agentclientprotocol/sdk';
import * as z from 'zod';
import type { Call } from '../../ledger/call';
import { planStepSchema } from '../../ledger/verbs';
import { patchCall } from '../calls/apply-patch';
import { globTool, readTool, replaceTool, writeTool } from '../calls/file-tools';
import { mcpName } from '../calls/mcp';
import {
  fetchTool,
  IGNORED_ONLY,
  internalTools,
  nameTool,
  nativeShell,
  otherCall,
  pathSchema,
  searchCall,
  shellCall,
  tool,
  UNKNOWN_TOOL,
  type Tools,
} from '../calls/tools';
import { isObject } from '../json';
import { tailorOpenCode } from '../tailoring/opencode';
import type { ToolReport } from '../turn/report';
import type { AgentType, GateContext, Gating } from './agent-type';
import { configured } from './opencode-config';
import { section, userConfig } from './user-config';

const TOOLS: Tools = {
  bash: tool(
    'Bash',
    z.object({ command: z.string(), workdir: pathSchema.optional() }),
    (input, folder) => shellCall(folder, input.command, input.workdir, nativeShell()),
  ),
  read: readTool({ file: 'filePath' }),
  grep: tool(
    'Read',
    z.object({ pattern: z.string(), path: pathSchema.optional(), include: z.string().optional() }),
    ({ path: place = '.', pattern, include: glob }, folder) =>
      searchCall(folder, searchedFolder(path.resolve(folder, place)), {
        pattern,
        glob,
        skips: IGNORED_ONLY,
      }),
  ),
  glob: globTool,
  write: writeTool({ file: 'filePath', text: 'content' }),
  edit: replaceTool({
    file: 'filePath',
    oldText: 'oldString',
    newText: 'newString',
    isEverywhere: 'replaceAll',
  }),
  apply_patch: tool('Edit', z.object({ patchText: z.string() }), (input, folder) =>
    patchCall(input.patchText, folder),
  ),
  webfetch: fetchTool,
  ...internalTools('todowrite', 'todoread'),
};

const TOOL_OF_KIND: Partial<Record<ToolKind, string>> = {
  execute: 'bash',
  read: 'read',
  search: 'grep',
  fetch: 'webfetch',
};

/** Tools of OpenCode's own whose names look like `server_tool`. */
const NOT_MCP = /^(apply_patch|plan_(enter|exit)|(list|read)_mcp_resource\w*)$/;

const BUILT_IN_AGENTS = ['build', 'plan', 'general', 'explore'];

/** OpenCode needs these for its own chores. */
const HELPER_AGENTS = ['compaction', 'summary', 'title'];

const PERMISSION = {
  '*': 'ask',
  // A subagent's requests never reach the client, so its turn would hang.
  task: 'deny',
  // Both switch to another of OpenCode's agents, which does not ask.
  plan_enter: 'deny',
  plan_exit: 'deny',
};

const todosSchema = z.object({
  todos: z.array(z.object({ content: z.string(), status: z.string() })),
});

/**
 * OpenCode names the tool only in a call's first title, and sends the input in an update that may
 * follow the request. It asks twice about a place outside the folder; both name the same call.
 */
export const opencode: AgentType = {
  args: ['acp'],
  tailor: tailorOpenCode,
  gate,
  lacksInput,
  nameCall,
  nameReplayedCall: (report, ...place) =>
    nameCall({ ...report, firstTitle: replayedTool(report) ?? report.firstTitle }, ...place),
  planOf: ({ firstTitle, input }) => {
    const todos = firstTitle === 'todowrite' ? todosSchema.safeParse(input).data?.todos : undefined;
    // A plan has no place for a cancelled to-do.
    return todos?.flatMap(
      ({ content, status }) => planStepSchema.safeParse({ text: content, status }).data ?? [],
    );
  },
};

/**
 * An agent of Quipu's own, under a name that no other configuration can know and loosen. The
 * others are turned off, since a change of mode or a slash command could switch to one of them.
 */
function gate({ folder, env }: GateContext): Gating {
  const name = `quipu-${randomUUID()}`;
  const config = userConfig(env, 'OPENCODE_CONFIG_CONTENT');
  const { agents, mcpServers } = configured(folder, env, config);
  const others = [...BUILT_IN_AGENTS, ...agents].filter((other) => !HELPER_AGENTS.includes(other));
  const agent = {
    ...section(config, 'agent'),
    ...Object.fromEntries(others.map((other) => [other, { disable: true }])),
    [name]: { mode: 'primary', permission: PERMISSION },
  };
  return {
    env: { OPENCODE_CONFIG_CONTENT: JSON.stringify({ ...config, default_agent: name, agent }) },
    mode: name,
    mcpServers,
  };
}

function nameCall(report: ToolReport, folder: string, mcpServers: string[] = []): Call {
  const { firstTitle: name, title, input } = report;
  if (name === undefined) {
    return otherCall(title ?? UNKNOWN_TOOL, input);
  }
  const mcp = NOT_MCP.test(name) ? undefined : mcpName(name, '_', mcpServers);
  return lacksInput(report)
    ? otherCall(mcp ?? name, input, TOOLS[name]?.meantAs)
    : nameTool(TOOLS, mcp ?? name, input, folder);
}

/** A replay has only a call's last title. `glob` looks like `grep` then, and is judged as strictly. */
function replayedTool({ kind, input }: ToolReport): string | undefined {
  const has = (field: string): boolean => isObject(input) && field in input;
  if (has('patchText')) {
    return 'apply_patch';
  }
  if (kind === 'edit') {
    return has('content') ? 'write' : 'edit';
  }
  return kind && TOOL_OF_KIND[kind];
}

/** Given a file, or a name that does not exist, `grep` searches the whole folder around it. */
function searchedFolder(place: string): string {
  try {
    return statSync(place).isDirectory() ? place : path.dirname(realpathSync(place));
  } catch {
    return path.dirname(place);
  }
}

function lacksInput({ status }: ToolReport): boolean {
  return status === 'pending';
}
