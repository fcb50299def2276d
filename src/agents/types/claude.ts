import path from 'node:path';
import * as z from 'zod';
import { globTool, readTool, replaceTool, writeTool } from '../calls/file-tools';
import {
  fetchTool,
  inputText,
  internalTools,
  nameTool,
  otherCall,
  pathSchema,
  searchFromFolder,
  shellCall,
  tool,
  UNKNOWN_TOOL,
  type Tools,
} from '../calls/tools';
import { claudeSubagent } from '../inspect/claude-subagent';
import { tailorClaude } from '../tailoring/claude';
import type { AgentType, GateContext, Gating, HookDialect } from './agent-type';
import { claudeSettingsFiles } from './claude-config';
import { readConfig } from './config-files';
import { printPreToolUse } from './pre-tool-use';
import { section } from './user-config';

const TOOLS: Tools = {
  Bash: tool(
    'Bash',
    z.object({ command: z.string(), dangerouslyDisableSandbox: z.boolean().optional() }),
    ({ command, dangerouslyDisableSandbox: leavesSandbox }) => ({
      kind: 'shell',
      command,
      ...(leavesSandbox && { leavesSandbox }),
    }),
  ),
  PowerShell: tool('Bash', z.object({ command: z.string() }), ({ command }, folder) =>
    shellCall(folder, command, '.', 'powershell'),
  ),
  Read: readTool({ file: 'file_path' }),
  Grep: tool(
    'Read',
    z.object({ pattern: z.string(), path: pathSchema.optional(), glob: z.string().optional() }),
    (input, folder) => searchFromFolder(folder, input.path, input),
  ),
  Glob: globTool,
  Write: writeTool({ file: 'file_path', text: 'content' }),
  Edit: replaceTool({
    file: 'file_path',
    oldText: 'old_string',
    newText: 'new_string',
    isEverywhere: 'replace_all',
  }),
  NotebookEdit: tool(
    'Edit',
    z.looseObject({ notebook_path: pathSchema }),
    ({ notebook_path: file, ...change }, folder) => ({
      kind: 'edit',
      paths: [path.resolve(folder, file)],
      diffs: [],
      detail: inputText(change),
    }),
  ),
  WebFetch: fetchTool,
  ...internalTools(
    'AskUserQuestion',
    'ToolSearch',
    'TodoWrite',
    'TaskCreate',
    'TaskUpdate',
    'TaskGet',
    'TaskList',
  ),
};

const SETTINGS = {
  permissions: { ask: ['*'] },
  // With Claude's own sandbox turned on, commands in it would otherwise run unasked.
  sandbox: { autoAllowBashIfSandboxed: false },
};

const hookSchema = z.object({
  tool_name: z.string(),
  tool_use_id: z.string(),
  tool_input: z.unknown(),
});

const claudeHook: HookDialect = {
  read: (message, folder) => {
    const { tool_name: name, tool_use_id: id, tool_input: input } = hookSchema.parse(message);
    return { type: 'call', id, input, call: nameTool(TOOLS, name, input, folder) };
  },
  print: printPreToolUse,
};

/** Claude Code asks about every call, a subagent's too, once its settings have an `ask` for all. */
export const claude: AgentType = {
  args: [],
  tailor: tailorClaude,
  gate,
  readsMentions: true,
  subagentOf: claudeSubagent,
  nameCall: ({ name, title, input }, folder) =>
    name === undefined
      ? otherCall(title ?? UNKNOWN_TOOL, input)
      : nameTool(TOOLS, name, input, folder),
};

async function gate({ folder, env, openHook }: GateContext): Promise<Gating> {
  const hook = hasAnsweringHook(folder, env) ? await openHook(claudeHook) : undefined;
  const handler = hook && { type: 'command', command: hook.command, timeout: hook.timeoutSeconds };
  const settings = {
    ...SETTINGS,
    ...(handler && { hooks: { PreToolUse: [{ hooks: [handler] }] } }),
  };
  // A suggestion for the next prompt costs a request after each turn, and Quipu shows none.
  const options = { allowDangerouslySkipPermissions: false, promptSuggestions: false, settings };
  return {
    meta: { claudeCode: { options } },
    mode: 'default',
    // The gate still asks in `acceptEdits` and `auto`, so they would not do what their names promise.
    otherModes: ['plan'],
    env: {
      // A call does not say where it runs, so a `cd` must not outlast its command.
      CLAUDE_BASH_MAINTAIN_PROJECT_WORKING_DIR: '1',
      // Plans come from the to-do tools.
      CLAUDE_CODE_ENABLE_TODO_TOOLS: env.CLAUDE_CODE_ENABLE_TODO_TOOLS ?? '1',
    },
  };
}

/**
 * A `PermissionRequest` hook can answer Claude's question before Quipu does, so a hook of Quipu's
 * must come first. Where all hooks are off, neither runs.
 */
function hasAnsweringHook(folder: string, env: NodeJS.ProcessEnv): boolean {
  return claudeSettingsFiles(folder, env).some(
    (file) => 'PermissionRequest' in section(readConfig(file), 'hooks'),
  );
}
