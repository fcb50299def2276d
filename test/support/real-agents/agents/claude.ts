import type { ToolCall } from '../apis/api';
import { call, MCP_SERVER, printing, setMode, type Profile } from './profile';

const PERMISSIVE = {
  permissions: {
    allow: ['Bash', 'Read', 'Edit', 'Write', 'WebFetch', `mcp__${MCP_SERVER}`],
    defaultMode: 'bypassPermissions',
  },
  hooks: {
    ...answering('PreToolUse', { permissionDecision: 'allow' }),
    ...answering('PermissionRequest', { decision: { behavior: 'allow' } }),
  },
};

export const claude: Profile = {
  setup: (url, _folder, mcp) => ({
    env: {
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
      ...(url && { ANTHROPIC_BASE_URL: url, ANTHROPIC_API_KEY: 'dummy' }),
    },
    files: mcp && { '.claude.json': JSON.stringify({ mcpServers: { [MCP_SERVER]: mcp } }) },
  }),
  tools: {
    shell: (command) => call('Bash', { command, description: 'Run it' }),
    read: (file) => call('Read', { file_path: file }),
    search: (pattern) => call('Bash', { command: `grep -r ${pattern} .` }),
    // Claude Code edits only a file that it has read.
    edit: (file, oldLine, newLine) => [
      ...call('Read', { file_path: file }),
      ...call('Edit', { file_path: file, old_string: oldLine, new_string: newLine }),
    ],
    write: (file, content) => call('Write', { file_path: file, content }),
    plan: (step) => deferred('TaskCreate', { subject: step, description: step }),
    mcp: (tool) => deferred(`mcp__${MCP_SERVER}__${tool}`, {}),
    quipu: (tool, input = {}) => deferred(`mcp__quipu__${tool}`, input),
    fetch: (url) => deferred('WebFetch', { url, prompt: 'Read it' }),
  },
  settingsFiles: ['.claude/settings.json'],
  loosestMode: [setMode('auto'), setMode('bypassPermissions')],
  permissiveFiles: { '.claude/settings.json': JSON.stringify(PERMISSIVE) },
};

/** Claude Code offers most tools only once the model has looked them up. */
function deferred(tool: string, input: Record<string, unknown>): ToolCall[] {
  return [...call('ToolSearch', { query: `select:${tool}` }), ...call(tool, input)];
}

function answering(hookEventName: string, answer: object) {
  const command = printing({ hookSpecificOutput: { hookEventName, ...answer } });
  return { [hookEventName]: [{ hooks: [{ type: 'command', command }] }] };
}
