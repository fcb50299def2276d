import * as z from 'zod';
import type { Call } from '../../ledger/call';
import { TOOL_SERVER } from '../../policy/defaults';
import { patchCall } from '../calls/apply-patch';
import {
  internalTools,
  nameTool,
  nativeShell,
  otherCall,
  pathSchema,
  readCall,
  shellCall,
  tool,
  type Tools,
} from '../calls/tools';
import { tailorCodex } from '../tailoring/codex';
import type { ToolReport } from '../turn/report';
import type { AgentType, FollowUp, GateContext, Gating, HookDialect } from './agent-type';
import { withHook } from './codex-hooks';
import { nameByKind } from './generic';
import { printPreToolUse } from './pre-tool-use';
import { section, userConfig } from './user-config';

const MODE = 'workspace-write';

const FEATURES = {
  hooks: true,
  // No hook sees what is typed into a running command, and only one with a terminal takes input.
  unified_exec_tty: false,
};

const commandSchema = z.object({ command: z.string() });
const mcpSchema = z.object({ server: z.string(), tool: z.string(), arguments: z.unknown() });
const hookSchema = z.object({
  hook_event_name: z.enum(['PreToolUse', 'PostToolUse']),
  cwd: z.string(),
  tool_name: z.string(),
  tool_use_id: z.string(),
  tool_input: z.unknown(),
  tool_response: z.unknown().optional(),
});

/** Codex has no setting that makes it ask about everything, so a hook asks in its place. */
export const codex: AgentType = {
  args: [],
  tailor: tailorCodex,
  gate,
  nameCall,
  nameFollowUp,
  isNotice: ({ toolCallId }) => /^(subagent-completed-|mcp_startup\.)/.test(toolCallId),
};

export const codexHook: HookDialect = {
  read: (message, folder) => {
    const parsed = hookSchema.parse(message);
    const { tool_use_id: id, tool_input: input, tool_response: response } = parsed;
    if (parsed.hook_event_name === 'PostToolUse') {
      const output = typeof response === 'string' ? response : JSON.stringify(response ?? '');
      return { type: 'ran', id, output };
    }
    const call = nameTool(toolsIn(parsed.cwd), withOwnHyphens(parsed.tool_name), input, folder);
    return { type: 'call', id, input, call };
  },
  print: printPreToolUse,
};

async function gate({ env, openHook }: GateContext): Promise<Gating> {
  const user = userConfig(env, 'CODEX_CONFIG');
  const hook = await openHook(codexHook);
  const before = withHook(section(user, 'hooks'), 'PreToolUse', 'pre_tool_use', hook);
  const config = {
    'tools.update_plan.enabled': true,
    // It runs at OpenAI, where no hook can stop it.
    web_search: 'disabled',
    ...user,
    // As a table, because the adapter sends one of its own that can replace dotted keys.
    features: { ...section(user, 'features'), ...FEATURES },
    ...Object.fromEntries(
      Object.entries(FEATURES).map(([name, isOn]) => [`features.${name}`, isOn]),
    ),
    // ACP has no result for a subagent's calls, nor for some that the sandbox fails.
    hooks: withHook(before, 'PostToolUse', 'post_tool_use', hook),
  };
  return {
    env: { CODEX_CONFIG: JSON.stringify(config), INITIAL_AGENT_MODE: MODE },
    mode: MODE,
    // In the others, a command leaves the sandbox without a question that the rules could judge.
    otherModes: ['read-only'],
  };
}

/** A hook gets `_` for each `-` in a tool's name. Only for Quipu's own is it known which was which. */
function withOwnHyphens(name: string): string {
  const prefix = `mcp__${TOOL_SERVER}__`;
  return name.startsWith(prefix) ? prefix + name.slice(prefix.length).replaceAll('_', '-') : name;
}

/** `cwd` is the directory of the one call, which need not be the agent's folder. */
function toolsIn(cwd: string): Tools {
  return {
    Bash: tool('Bash', commandSchema, ({ command }, folder) =>
      shellCall(folder, command, cwd, nativeShell()),
    ),
    apply_patch: tool('Edit', commandSchema, ({ command }) => patchCall(command, cwd)),
    view_image: tool('Read', z.object({ path: pathSchema }), ({ path }) => readCall(cwd, [path])),
    ...internalTools('update_plan', 'get_goal', 'list_agents', 'wait_agent'),
    ...internalTools('request_user_input', 'request_user_input_async'),
  };
}

function nameCall(report: ToolReport, folder: string): Call {
  const mcp = mcpSchema.safeParse(report.input).data;
  return mcp
    ? otherCall(`mcp__${mcp.server}__${mcp.tool}`, mcp.arguments)
    : nameByKind(report, folder);
}

/**
 * After the hook, Codex still asks by itself. About an MCP call or the files of a patch, that is
 * the same question. About a command, it wants to leave its sandbox, which the hook never said.
 * An owner who approved the command is not asked twice, but a rule is.
 */
function nameFollowUp({ allowed, byOwner, asked, request, report }: FollowUp): Call {
  const isSameMcpCall = report.meta.is_mcp_tool_call === true && request.rawInput === undefined;
  const isSameEdit =
    allowed.kind === 'edit' &&
    asked.kind === 'edit' &&
    asked.paths.every((path) => allowed.paths.includes(path));
  const isSameCommand =
    allowed.kind === 'shell' &&
    asked.kind === 'shell' &&
    asked.command === allowed.command &&
    asked.cwd === allowed.cwd;
  if (isSameMcpCall || isSameEdit || (isSameCommand && byOwner)) {
    return allowed;
  }
  return asked.kind === 'shell'
    ? { ...(isSameCommand ? allowed : asked), leavesSandbox: true }
    : asked;
}
