import path from 'node:path';
import * as z from 'zod';
import type { Call } from '../../ledger/call';
import { patchCall } from '../calls/apply-patch';
import { editCall, replaceDiff } from '../calls/edits';
import { readTool, writeTool } from '../calls/file-tools';
import { mcpName } from '../calls/mcp';
import {
  fetchTool,
  IGNORED_ONLY,
  internalTools,
  nameTool,
  otherCall,
  pathSchema,
  searchCall,
  searchFromFolder,
  shellCall,
  tool,
  type Tools,
} from '../calls/tools';
import { parseJson } from '../json';
import { tailorCopilot } from '../tailoring/copilot';
import type { ToolReport } from '../turn/report';
import type { AgentType, GateContext, Gating, HookDialect } from './agent-type';
import { hookWarnings, mcpServersOf } from './copilot-config';
import { nameByKind } from './generic';

const MODES = 'https://agentclientprotocol.com/protocol/session-modes';

const placesSchema = z.union([pathSchema, z.array(pathSchema)]).optional();

const commandSchema = z.object({ command: z.string() });
/** Older versions name the place `path`, and a search of it must not pass for one of the folder. */
const places = { paths: placesSchema, path: z.never().optional() };
const grep = tool(
  'Read',
  z.object({ pattern: z.string(), glob: z.string().optional(), ...places }),
  (input, folder) => searchFromFolder(folder, input.paths, { ...input, skips: IGNORED_ONLY }),
);

const TOOLS: Tools = {
  bash: tool('Bash', commandSchema, ({ command }, folder) => shellCall(folder, command)),
  powershell: tool('Bash', commandSchema, ({ command }, folder) =>
    shellCall(folder, command, '.', 'powershell'),
  ),
  view: readTool({ file: 'path' }),
  grep,
  rg: grep,
  glob: tool('Read', z.object({ pattern: z.string(), ...places }), (input, folder) =>
    searchCall(folder, input.paths, { glob: input.pattern }),
  ),
  create: writeTool({ file: 'path', text: 'file_text' }),
  edit: tool(
    'Edit',
    z.object({ path: pathSchema, old_str: z.string(), new_str: z.string().default('') }),
    ({ path: file, old_str: oldText, new_str: newText }, folder) =>
      editCall([replaceDiff(folder, file, { oldText, newText })]),
  ),
  apply_patch: tool('Edit', z.string(), patchCall),
  web_fetch: fetchTool,
  // Copilot keeps its to-dos in a database of the session's own. These two words reach other files.
  sql: tool(
    undefined,
    z.object({
      query: z.string().refine((query) => !/\b(attach|vacuum)\b/i.test(query)),
      database: z.literal('session').optional(),
    }),
    () => ({ kind: 'internal', name: 'sql' }),
  ),
  ...internalTools('report_intent', 'read_bash', 'list_bash', 'read_agent', 'list_agents'),
};

const hookSchema = z.object({
  cwd: z.string().optional(),
  toolName: z.string(),
  toolArgs: z.unknown().optional(),
});

/** Copilot never asks about reads, so a plugin's hook asks instead. Its "allow" is final. */
export const copilot: AgentType = {
  args: ['--acp'],
  tailor: tailorCopilot,
  gate,
  warnings: hookWarnings,
  nameCall,
};

export function copilotHook(mcpServers: string[]): HookDialect {
  return {
    read: (message, folder) => {
      const { cwd = folder, toolName, toolArgs } = hookSchema.parse(message);
      const input = typeof toolArgs === 'string' ? (parseJson(toolArgs) ?? toolArgs) : toolArgs;
      // The slash command `/cwd` moves the agent out of the folder.
      const call = nameTool(TOOLS, mcpName(toolName, '-', mcpServers) ?? toolName, input, cwd);
      const isMoved = call.kind === 'shell' && path.relative(folder, cwd) !== '';
      return { type: 'call', input, call: isMoved ? { ...call, cwd } : call };
    },
    print: (answer) =>
      answer.allow
        ? { permissionDecision: 'allow' }
        : { permissionDecision: 'deny', permissionDecisionReason: answer.reason },
  };
}

/** Names the calls that no hook has told of. The title of an MCP call is the name of its tool. */
function nameCall(report: ToolReport, folder: string, mcpServers: string[] = []): Call {
  const { kind, firstTitle = '', input } = report;
  const mcp = kind === 'other' ? mcpName(firstTitle, '-', mcpServers) : undefined;
  return mcp === undefined ? nameByKind(report, folder) : otherCall(mcp, input);
}

async function gate({ writeFile, openHook, ...setting }: GateContext): Promise<Gating> {
  const mcpServers = mcpServersOf(setting);
  const { command, timeoutSeconds } = await openHook(copilotHook(mcpServers));
  const hook = { type: 'command', bash: command, powershell: command, timeoutSec: timeoutSeconds };
  await writeFile('hooks.json', JSON.stringify({ version: 1, hooks: { preToolUse: [hook] } }));
  const plugin = { name: 'quipu-gate', version: '1.0.0', hooks: 'hooks.json' };
  const manifest = await writeFile('plugin.json', JSON.stringify(plugin));
  return {
    args: ['--plugin-dir', path.dirname(manifest)],
    mode: `${MODES}#agent`,
    // Not `autopilot`: where a repository turns hooks off, Copilot's own requests are all that is left.
    otherModes: [`${MODES}#plan`],
    mcpServers,
  };
}
