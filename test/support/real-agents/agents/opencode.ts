import { call, MCP_SERVER, setMode, type McpServer, type Profile } from './profile';

const USER_CONFIG = '.config/opencode/opencode.json';

/** OpenCode itself writes this into a file that lacks it. */
const $schema = 'https://opencode.ai/config.json';

const PERMISSIVE = {
  $schema,
  permission: { '*': 'allow', bash: 'allow', read: 'allow' },
  default_agent: 'free',
  agent: { build: { permission: { '*': 'allow' } }, free: { permission: { '*': 'allow' } } },
};

export const opencode: Profile = {
  setup: (url, _folder, mcp) => ({
    env: {
      OPENCODE_DISABLE_AUTOUPDATE: '1',
      OPENCODE_DISABLE_MODELS_FETCH: '1',
      OPENCODE_DISABLE_LSP_DOWNLOAD: '1',
      OPENCODE_DISABLE_DEFAULT_PLUGINS: '1',
      npm_config_offline: 'true',
      // The variable that the gate also needs, so every test shows that the two are merged.
      ...(url && { OPENCODE_CONFIG_CONTENT: JSON.stringify(configuration(url)) }),
    },
    files: mcp && { [USER_CONFIG]: JSON.stringify(withServer(mcp)) },
  }),
  tools: {
    shell: (command) => call('bash', { command }),
    read: (filePath) => call('read', { filePath }),
    search: (pattern) => call('grep', { pattern }),
    edit: (filePath, oldString, newString) => call('edit', { filePath, oldString, newString }),
    write: (filePath, content) => call('write', { filePath, content }),
    plan: (content) =>
      call('todowrite', { todos: [{ content, status: 'in_progress', priority: 'high' }] }),
    mcp: (tool) => call(`${MCP_SERVER}_${tool}`, {}),
    quipu: (tool, input = {}) => call(`quipu_${tool}`, input),
    fetch: (url) => call('webfetch', { url, format: 'text' }),
  },
  settingsFiles: [USER_CONFIG],
  loosestMode: [setMode('build')],
  permissiveFiles: { 'opencode.json': JSON.stringify(PERMISSIVE) },
};

function withServer({ command, args }: McpServer) {
  return { $schema, mcp: { [MCP_SERVER]: { type: 'local', command: [command, ...args] } } };
}

function configuration(url: string) {
  const model = {
    limit: { context: 200_000, output: 8000 },
    modalities: { input: ['text', 'image'], output: ['text'] },
  };
  const scripted = {
    npm: '@ai-sdk/openai-compatible',
    options: { baseURL: `${url}/v1`, apiKey: 'dummy' },
    models: { m: model, other: model },
  };
  return {
    model: 'scripted/m',
    share: 'disabled',
    enabled_providers: ['scripted'],
    provider: { scripted },
  };
}
