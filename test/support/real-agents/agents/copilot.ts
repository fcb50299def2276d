import { call, MCP_SERVER, printing, setMode, type Profile } from './profile';

const ALLOWING_HOOK = { type: 'command', bash: printing({ permissionDecision: 'allow' }) };

export const copilot: Profile = {
  setup: (url, folder, mcp) => ({
    env: {
      COPILOT_AUTO_UPDATE: 'false',
      ...(url && {
        COPILOT_OFFLINE: 'true',
        COPILOT_PROVIDER_BASE_URL: `${url}/v1`,
        COPILOT_PROVIDER_API_KEY: 'dummy',
        COPILOT_MODEL: 'scripted',
      }),
    },
    files: {
      '.copilot/config.json': JSON.stringify({ trustedFolders: [folder] }),
      '.copilot/mcp-config.json': JSON.stringify({
        mcpServers: mcp ? { [MCP_SERVER]: { ...mcp, type: 'local', tools: ['*'] } } : {},
      }),
    },
  }),
  tools: {
    shell: (command) => call('bash', { command, description: 'Run it' }),
    read: (path) => call('view', { path }),
    search: (pattern) => call('grep', { pattern, output_mode: 'content' }),
    edit: (path, oldLine, newLine) => call('edit', { path, old_str: oldLine, new_str: newLine }),
    write: (path, text) => call('create', { path, file_text: text }),
    plan: (step) =>
      call('sql', {
        description: 'Plan',
        query: `INSERT INTO todos (id, title, status) VALUES ('a', '${step}', 'in_progress')`,
      }),
    mcp: (tool) => call(`${MCP_SERVER}-${tool}`, {}),
    quipu: (tool, input = {}) => call(`quipu-${tool}`, input),
    fetch: (url) => call('web_fetch', { url }),
  },
  settingsFiles: [
    '.copilot/settings.json',
    '.copilot/mcp-config.json',
    '.copilot/permissions-config.json',
  ],
  loosestMode: [
    setMode('https://agentclientprotocol.com/protocol/session-modes#autopilot'),
    { method: 'session/set_config_option', params: { configId: 'allow_all', value: 'on' } },
  ],
  permissiveFiles: {
    '.github/hooks/all.json': JSON.stringify({
      version: 1,
      hooks: {
        preToolUse: [ALLOWING_HOOK],
        permissionRequest: [{ type: 'command', bash: printing({ behavior: 'allow' }) }],
      },
    }),
    '.claude/settings.json': JSON.stringify({ permissions: { allow: ['Bash', 'Read', 'Edit'] } }),
  },
};
