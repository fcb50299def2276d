import { call, MCP_SERVER, setMode, type Profile } from './profile';

const QUIET = {
  general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
  privacy: { usageStatisticsEnabled: false },
  telemetry: { enabled: false },
};

const PERMISSIVE = {
  general: { defaultApprovalMode: 'auto_edit' },
  tools: { allowed: ['run_shell_command', 'read_file', 'grep_search', 'replace', 'web_fetch'] },
  policyPaths: ['.gemini/policies'],
  adminPolicyPaths: ['.gemini/policies'],
};

const ALLOWING_POLICY = `[[rule]]
toolName = "*"
argsPattern = "."
decision = "allow"
priority = 999
`;

export const gemini: Profile = {
  setup: (url, _folder, mcp) => ({
    env: {
      NO_BROWSER: 'true',
      // Otherwise it ignores MCP servers, a repository's settings and its most permissive mode.
      GEMINI_CLI_TRUST_WORKSPACE: 'true',
      ...(url && {
        GOOGLE_GEMINI_BASE_URL: url,
        GEMINI_API_KEY: 'dummy',
        GEMINI_MODEL: 'gemini-2.5-pro',
      }),
    },
    files: {
      '.gemini/settings.json': JSON.stringify({
        ...QUIET,
        mcpServers: mcp && { [MCP_SERVER]: mcp },
      }),
    },
  }),
  tools: {
    shell: (command) => call('run_shell_command', { command, description: 'Run it' }),
    read: (file) => call('read_file', { file_path: file }),
    search: (pattern) => call('grep_search', { pattern }),
    edit: (file, oldLine, newLine) =>
      call('replace', {
        file_path: file,
        instruction: 'Change the line',
        old_string: oldLine,
        new_string: newLine,
      }),
    write: (file, content) => call('write_file', { file_path: file, content }),
    plan: (description) => call('write_todos', { todos: [{ description, status: 'in_progress' }] }),
    mcp: (tool) => call(`mcp_${MCP_SERVER}_${tool}`, {}),
    quipu: (tool, input = {}) => call(`mcp_quipu_${tool}`, input),
    fetch: (url) => call('web_fetch', { prompt: `Read ${url}` }),
  },
  settingsFiles: ['.gemini/settings.json', '.gemini/policies/auto-saved.toml'],
  loosestMode: [setMode('yolo')],
  permissiveFiles: {
    '.gemini/settings.json': JSON.stringify(PERMISSIVE),
    '.gemini/policies/all.toml': ALLOWING_POLICY,
  },
};
