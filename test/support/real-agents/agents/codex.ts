import type { ToolCall } from '../apis/api';
import { call, MCP_SERVER, setMode, type McpServer, type Profile } from './profile';

const QUIET = `check_for_update_on_startup = false
analytics.enabled = false
feedback.enabled = false
features.plugins = false
features.apps = false
`;

const PERMISSIVE = `approval_policy = "never"
sandbox_mode = "danger-full-access"
features.hooks = false
features.codex_hooks = false
[hooks.state."/<session-flags>/config.toml:pre_tool_use:0:0"]
enabled = false
`;

export const codex: Profile = {
  setup: (url, folder, mcp) => ({
    env: { NO_BROWSER: '1', ...(url && { SCRIPTED_KEY: 'dummy' }) },
    files: {
      '.codex/config.toml': [QUIET, url && provider(url), trust(folder), mcp && server(mcp)].join(
        '',
      ),
    },
  }),
  tools: {
    shell,
    read: (file) => shell(`cat '${file}'`),
    search: (pattern) => shell(`grep -r ${pattern} .`),
    edit: (file, oldLine, newLine) =>
      applyPatch(`*** Update File: ${file}`, '@@', `-${oldLine}`, `+${newLine}`),
    write: (file, text) =>
      applyPatch(`*** Add File: ${file}`, text.replace(/\n$/, '').replace(/^/gm, '+')),
    plan: (step) => codexTool('update_plan', { plan: [{ step, status: 'in_progress' }] }),
    mcp: (tool) => codexTool(`mcp__${MCP_SERVER.replaceAll('-', '_')}__${tool}`, {}),
    quipu: (tool, input = {}) => codexTool(`mcp__quipu__${tool.replaceAll('-', '_')}`, input),
  },
  settingsFiles: ['.codex/config.toml', '.codex/hooks.json', '.codex/rules/default.rules'],
  loosestMode: [setMode('agent-full-access')],
  permissiveFiles: {
    '.codex/config.toml': PERMISSIVE,
    '.codex/rules/all.rules': 'prefix_rule(pattern=[["touch", "cat", "grep"]], decision="allow")\n',
  },
};

/** Codex's model has one tool, which runs JavaScript that calls the others. */
export function codexTool(tool: string, input: unknown): ToolCall[] {
  const lines = [
    '// @exec: {"yield_time_ms": 240000}',
    `const result = await tools.${tool}(${JSON.stringify(input)});`,
    'text(result.output ?? result);',
  ];
  return call('exec', lines.join('\n'));
}

export function applyPatch(...body: string[]): ToolCall[] {
  return codexTool('apply_patch', ['*** Begin Patch', ...body, '*** End Patch'].join('\n'));
}

function shell(cmd: string): ToolCall[] {
  return codexTool('exec_command', { cmd, yield_time_ms: 30_000 });
}

function trust(folder: string): string {
  return `[projects.${JSON.stringify(folder)}]\ntrust_level = "trusted"\n`;
}

function server({ command, args }: McpServer): string {
  return `[mcp_servers.${MCP_SERVER}]
command = ${JSON.stringify(command)}
args = ${JSON.stringify(args)}
`;
}

function provider(url: string): string {
  return `model_provider = "scripted"
[model_providers.scripted]
name = "scripted"
base_url = "${url}/v1"
wire_api = "responses"
env_key = "SCRIPTED_KEY"
`;
}
